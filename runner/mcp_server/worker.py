"""Serves one call and exits, so that each call sees the files, plugins and `.env` as they are by then.

It reads one line of JSON and writes one. If its standard input closes before that, the call is cancelled.
"""

import gc
import json
import os
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path
from typing import Any

from runner.core.errors import CronographError, Refused
from runner.language.validation import check_value
from runner.mcp_server.bounds import as_json, bounded
from runner.mcp_server.catalog import RUN_PREFIX, TOOLS
from runner.security.secrets import redact, redact_error

DESCRIBE = "describe"
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Whatever a plugin or a native library prints goes to the log, and whatever it reads is empty.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    if not (line := requests.readline()).endswith(b"\n"):
        return
    threading.Thread(target=_cancel_when_closed, args=[requests.fileno()], daemon=True).start()
    root, tool, arguments = json.loads(line)
    reply: dict[str, Any]
    try:
        reply = {"result": _call(Path(root), tool, arguments)}
    except CronographError as error:
        reply = bounded({"error": redact(f"{error.message}\n{error.hint}".rstrip())})
    except Exception as error:  # noqa: BLE001 - this process's error boundary
        reply = bounded(
            {"error": f"Cronograph failed unexpectedly: {type(error).__name__}: {redact_error(str(error))}"}
        )
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # its last spans may still be on their way
    try:
        with replies:
            replies.write(as_json(reply).encode())
    except BrokenPipeError:  # the server has gone
        pass


def _cancel_when_closed(descriptor: int) -> None:
    os.read(descriptor, 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _call(root: Path, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    if tool not in TOOLS:
        from runner.mcp_server import workflow_tools

        if tool == DESCRIBE:
            return workflow_tools.describe(root, **arguments)
        return bounded(workflow_tools.run(root, tool.removeprefix(RUN_PREFIX), arguments))
    schema = TOOLS[tool].inputs
    given = {name: value for name, value in arguments.items() if value is not None}  # as some models say "not given"
    if problems := check_value(schema, given, "The call"):
        raise Refused(" ".join(f"{problem.message} {problem.hint}".strip() for problem in problems[:3]))
    if "\\u0000" in json.dumps(given):
        raise Refused("An argument holds a NUL character.")
    defaults = {name: field["default"] for name, field in schema["properties"].items() if "default" in field}
    module = import_module(f"runner.mcp_server.{'ledger' if tool.startswith('runs_') else 'file'}_tools")
    return bounded(getattr(module, tool)(root, **defaults | given))


if __name__ == "__main__":
    main()
