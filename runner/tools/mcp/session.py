"""The official client, which is asynchronous, on an event loop in a thread of its own."""

import contextlib
import functools
import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, MCPError, types

from runner.content.values import Value
from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.kinds.tool import Misuse, ToolError
from runner.tools.mcp.spec import Mcp
from runner.tools.mcp.transports import Http, Stdio

_MOST_PAGES = 100

# They log whole URLs and whatever a server prints, and what matters is raised as well.
for _library in ("mcp", "client", "httpx2", "httpcore2"):
    logging.getLogger(_library).setLevel(logging.CRITICAL + 1)


@contextlib.contextmanager
def connect(tool: Mcp, folder: Path, allowed_hosts: Sequence[str] | None, deadline: Deadline) -> Iterator["Session"]:
    """Leaving waits until the server is shut down, which the client does in a bounded time."""
    link = Stdio(tool, folder) if tool.command else Http(tool, allowed_hosts)
    with contextlib.closing(link), start_blocking_portal() as portal:
        session = Session(portal, link)
        try:
            deadline.wait(session.ready, session.serving)
            if not session.ready.done():
                raise session.failure()
            yield session
        finally:
            session.serving.cancel()


class Session:
    def __init__(self, portal: BlockingPortal, link: Stdio | Http) -> None:
        self._portal, self._link = portal, link
        self.ready: Future[Client] = Future()
        self.tools: list[types.Tool] = []
        self.serving = portal.start_task_soon(self._serve)

    def failure(self) -> RunError:
        return self._link.explain(_first_cause(self.serving.exception()))

    def call(self, name: str, arguments: dict[str, Value], deadline: Deadline) -> types.CallToolResult:
        if self.serving.done():
            raise self.failure()
        call = self._portal.start_task_soon(functools.partial(self.ready.result().call_tool, name, arguments))
        try:
            deadline.wait(call, self.serving)
        finally:
            call.cancel()
        if call.cancelled():
            raise self.failure()
        if (error := _first_cause(call.exception())) is None:
            return call.result()
        if isinstance(error, MCPError) and error.code == types.INVALID_PARAMS:
            raise Misuse(error.message)
        raise ToolError(str(self._link.explain(error)))

    async def _serve(self) -> None:
        async with self._link.open() as transport, Client(transport) as client:
            cursor = None
            for _ in range(_MOST_PAGES):
                page = await client.list_tools(cursor=cursor)
                self.tools += page.tools
                if not (cursor := page.next_cursor):
                    break
            else:
                raise RunError("tool", "The server's list of tools does not end.")
            self.ready.set_result(client)
            await anyio.sleep_forever()


def _first_cause(error: BaseException | None) -> BaseException | None:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
