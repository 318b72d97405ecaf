"""The two ways to reach an MCP server, and what their failures mean."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any

import httpx2
from mcp import MCPError, StdioServerParameters, types
from mcp.client.stdio import get_default_environment, stdio_client
from mcp.client.streamable_http import streamable_http_client

from runner.content.values import shorten
from runner.core.errors import RunError
from runner.core.process_reaper import kept
from runner.kinds.tool import ToolError
from runner.net.hosts import host_allowed
from runner.net.http import is_transient
from runner.security.secrets import expand, redact_error
from runner.tools.mcp.spec import Mcp

_CONNECT_SECONDS = 10
_TAIL_BYTES = 10_000


class Stdio:
    def __init__(self, tool: Mcp, folder: Path) -> None:
        assert tool.command
        program, *arguments = map(expand, tool.command)
        env = get_default_environment() | {name: expand(value) for name, value in tool.env.items()}
        if not (path := shutil.which(str(folder / program) if "/" in program else program, path=env.get("PATH"))):
            raise ToolError(f"The program {tool.command[0]!r} was not found, or is not executable.")
        command = kept([os.path.abspath(path), *arguments])  # noqa: PTH100 - following links would leave a venv
        self._server = StdioServerParameters(command=command[0], args=command[1:], env=env, cwd=folder)
        self._errors = tempfile.TemporaryFile("a+")  # noqa: SIM115 - see `close`

    @contextlib.asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        yield stdio_client(self._server, self._errors)

    def close(self) -> None:
        self._errors.close()

    def explain(self, error: BaseException | None) -> RunError:
        if not isinstance(error, MCPError) or error.code != types.CONNECTION_CLOSED:
            return _explain(error)
        file = self._errors.fileno()
        tail = os.pread(file, _TAIL_BYTES, max(0, os.fstat(file).st_size - _TAIL_BYTES)).decode(errors="replace")
        last = [shorten(line, 200) for line in redact_error(tail).splitlines() if line.strip()][-2:]
        return RunError("tool", f"The server stopped. {'; '.join(last)}".strip())


class Http:
    """The client follows a redirect only within the origin, so the host is checked once."""

    def __init__(self, tool: Mcp, allowed_hosts: Sequence[str] | None) -> None:
        assert tool.url
        self._address = expand(tool.url).strip()
        self._headers = {name: expand(value).strip().encode() for name, value in tool.headers.items()}
        self._status: int | None = None
        try:
            url = httpx2.URL(self._address)
        except (httpx2.InvalidURL, UnicodeError):
            raise ToolError("`url` is not a valid URL.") from None
        if url.scheme not in ("http", "https") or not url.raw_host:
            raise ToolError("`url` is not an http or https address.")
        if not host_allowed(url.raw_host.decode(), allowed_hosts):
            raise RunError("policy", f"policy.hosts does not allow {url.raw_host.decode()}.")

    @contextlib.asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        async def note(response: httpx2.Response) -> None:
            if response.request.method == "POST":
                self._status = None if response.is_success else response.status_code

        async with httpx2.AsyncClient(
            headers=[(name.encode(), value) for name, value in self._headers.items()],
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            event_hooks={"response": [note]},
        ) as client:
            yield streamable_http_client(self._address, http_client=client)

    def close(self) -> None:
        pass

    def explain(self, error: BaseException | None) -> RunError:
        """The libraries' own messages quote URLs and headers."""
        if isinstance(error, httpx2.LocalProtocolError):
            return RunError("tool", "A header holds a character that HTTP does not allow.")
        if isinstance(error, httpx2.HTTPError):
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                return RunError("tool", "The server's certificate is not trusted.")
            return RunError("tool", "The server could not be reached.", transient=True)
        if isinstance(error, MCPError) and error.code == types.CONNECTION_CLOSED:
            return RunError("tool", "The server could not be reached.", transient=True)
        if status := self._status:
            return RunError("tool", f"The server answered HTTP {status}.", transient=is_transient(status))
        return _explain(error)


def _explain(error: BaseException | None) -> RunError:
    if isinstance(error, RunError):
        return error
    if isinstance(error, MCPError):
        return RunError("tool", f"The server failed: {shorten(redact_error(error.message), 500)}")
    return RunError("tool", f"The server's reply is not valid MCP ({type(error).__name__}).")
