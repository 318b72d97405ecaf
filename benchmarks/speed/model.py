"""A loopback model that answers at once. It has a process of its own, and does as little as it can."""

import asyncio
import contextlib
import json
import os
import re
import subprocess
import sys

NAME = "gpt-4o-mini"  # a listed one, so that Cronograph must load the price list and price each call
REPLY = "A short reply."
_BODY = json.dumps(
    {
        "id": "reply",
        "object": "chat.completion",
        "created": 1,
        "model": NAME,
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": REPLY}}],
        "usage": {"prompt_tokens": 20, "completion_tokens": 4, "total_tokens": 24},
    }
)
_RESPONSE = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(_BODY)}\r\n\r\n{_BODY}".encode()


@contextlib.contextmanager
def serving():
    """Meanwhile, every child process's OpenAI client calls it."""
    with subprocess.Popen([sys.executable, "-P", __file__], stdout=subprocess.PIPE, text=True) as server:
        try:
            url = f"http://127.0.0.1:{int(server.stdout.readline())}/v1"
            os.environ |= {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "for-the-loopback-model"}
            yield
        finally:
            server.terminate()


async def _answer(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"(?i)content-length: *(\d+)", head)[1]))
            writer.write(_RESPONSE)


async def _serve():
    server = await asyncio.start_server(_answer, "127.0.0.1", 0, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve())
