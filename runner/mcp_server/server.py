"""The protocol, on the official SDK. This process runs none of the repo's code, and never loads its `.env`."""

import contextlib
import json
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from runner.content.values import shorten
from runner.core.errors import CronographError, suggest
from runner.mcp_server import worker
from runner.mcp_server.bounds import as_json
from runner.mcp_server.catalog import INSTRUCTIONS, RUN_PREFIX, TOOLS

_CALLS_AT_ONCE = 8
_SECONDS_TO_STOP = 10
_READS = types.ToolAnnotations(read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False)
_RUNS = types.ToolAnnotations(read_only_hint=False, idempotent_hint=False, open_world_hint=True)
_RUN_GIVES: dict[str, str | list[str]] = {"id": "string", "status": "string", "answer": ["string", "null"]}


def serve(root: Path, workflows: Sequence[str]) -> None:
    """Until standard input closes."""

    async def main() -> None:
        tools = _Tools(root, workflows)
        about: dict[str, Any] = {"version": version("cronograph"), "instructions": INSTRUCTIONS}
        server = Server("cronograph", **about, on_list_tools=tools.list, on_call_tool=tools.call)
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(main)


class _Tools:
    def __init__(self, root: Path, workflows: Sequence[str]) -> None:
        self._root, self._workflows = root, workflows
        self._names = [*TOOLS, *(RUN_PREFIX + name for name in workflows)]
        self._room = anyio.Semaphore(_CALLS_AT_ONCE)

    async def list(self, _context: object, _page: object) -> types.ListToolsResult:
        tools = [_tool(name, one.title, one.description, one.inputs, one.gives, _READS) for name, one in TOOLS.items()]
        described = await self._in_worker(worker.DESCRIBE, {"names": self._workflows}) if self._workflows else {}
        for name, one in described.items():
            tools.append(_tool(RUN_PREFIX + name, f"Run {name}", one["description"], one["inputs"], _RUN_GIVES, _RUNS))
        return types.ListToolsResult(tools=tools)

    async def call(self, _context: object, asked: types.CallToolRequestParams) -> types.CallToolResult:
        if asked.name not in self._names:
            hint = suggest(asked.name, self._names, "tools")
            if asked.name.startswith(RUN_PREFIX):
                hint = "A workflow can be run only if a person named it with `cronograph mcp --run NAME`."
            return _result(f"There is no tool {shorten(asked.name, 100)!r}. {hint}", failed=True)
        try:
            async with self._room:
                result = await self._in_worker(asked.name, asked.arguments or {})
        except CronographError as error:
            return _result(str(error), failed=True)
        failed = asked.name not in TOOLS and result["status"] in ("failed", "cancelled")
        return _result(as_json(result), result, failed=failed)

    async def _in_worker(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        try:
            process = await anyio.open_process([sys.executable, "-P", "-m", worker.__name__], stderr=None)
        except OSError as error:
            raise CronographError(f"No process could be started for the call: {error.strerror}.") from error
        assert process.stdin and process.stdout
        try:
            with contextlib.suppress(anyio.BrokenResourceError):
                await process.stdin.send(json.dumps([str(self._root), tool, arguments]).encode() + b"\n")
            said = b"".join([chunk async for chunk in process.stdout])
        finally:
            # If the call was cancelled, this lets a run end on the record.
            with anyio.move_on_after(_SECONDS_TO_STOP, shield=True):
                await process.aclose()
        if not said.endswith(b"}"):
            raise CronographError(f"The call's process ended with code {process.returncode} and gave no result.")
        if "error" in (reply := json.loads(said)):
            raise CronographError(reply["error"])
        return dict(reply["result"])


def _tool(
    name: str,
    title: str,
    description: str,
    inputs: dict[str, Any],
    gives: Mapping[str, object],
    annotations: types.ToolAnnotations,
) -> types.Tool:
    outputs = {
        "type": "object",
        "properties": {key: {"type": kind} for key, kind in gives.items()},
        "required": [*gives],
    }
    return types.Tool(
        name=name,
        title=title,
        description=description,
        input_schema=inputs,
        output_schema=outputs,
        annotations=annotations,
    )


def _result(text: str, structured: dict[str, Any] | None = None, *, failed: bool) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=structured, is_error=failed)
