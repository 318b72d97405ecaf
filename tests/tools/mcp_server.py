"""A real MCP server. With a port it speaks HTTP, and wants a bearer token."""

import os
import subprocess
import sys
from pathlib import Path

import anyio
import uvicorn
from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from starlette.responses import Response

server = MCPServer("test")


@server.tool()
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


@server.tool(name="shop.refuse")
def refuse() -> str:
    raise ToolError("out of stock")


@server.tool()
def picture() -> Image:
    return Image(data=b"png", format="png")


@server.tool()
def environment() -> str:
    return " ".join(f"{name}={value}" for name, value in os.environ.items())


@server.tool()
async def hang() -> str:
    child = subprocess.Popen(["sleep", "600"])
    Path("ids").write_text(f"{os.getpid()} {child.pid}\n")
    await anyio.sleep_forever()


@server.tool()
def crash() -> str:
    os._exit(7)


def with_token(app):
    async def check(scope, receive, send):
        allowed = scope["type"] != "http" or (b"authorization", b"Bearer mcp-test-token") in scope["headers"]
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    return check


if __name__ == "__main__":
    print("chatter on stderr", file=sys.stderr)
    print("chatter on stdout", flush=True)
    if sys.argv[1:]:
        uvicorn.run(with_token(server.streamable_http_app()), fd=int(sys.argv[1]))
    else:
        server.run()
