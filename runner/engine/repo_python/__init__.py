"""Runs a function of the repo's in a new process, so that nothing it does or imports can touch this one."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

from runner.content.values import Value, shorten
from runner.core.deadline import Deadline
from runner.core.environment import environment
from runner.core.errors import RunError
from runner.core.process_reaper import kept
from runner.core.processes import end_process
from runner.engine.context import Visit
from runner.security.secrets import redact_error

MAX_RESULT_BYTES = 10_000_000
_LONGEST_MESSAGE = 1000
_EXIT_SECONDS = 1
_CHILD = Path(__file__).with_name("child.py")


class FunctionFailed(RunError):
    """It raised, or gave or was given something wrong. A process that dies is a plain RunError."""


def run_function(
    job: Literal["node", "describe", "tool"],
    call: str,
    visit: Visit,
    deadline: Deadline,
    available: Mapping[str, Callable[[], Value]],
) -> Value:
    """`call` is `file.py:function`. The child asks for what it needs from `available`, and only that is built."""
    deadline.check()
    name, _, function = call.rpartition(":")
    file = Path(os.path.normpath(visit.scope.workflow.folder / name))
    arguments = [job, str(visit.run.repo.root), str(file), function, str(MAX_RESULT_BYTES)]
    try:
        process = subprocess.Popen(
            kept([sys.executable, "-P", str(_CHILD), *arguments]),
            cwd=file.parent,
            env={**environment(), "PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise RunError("python", f"No process could be started for {call}: {error.strerror}.") from error
    try:
        return deadline.call(lambda: _exchange(process, call, available))
    finally:
        end_process(process)


def _exchange(process: "subprocess.Popen[bytes]", call: str, available: Mapping[str, Callable[[], Value]]) -> Value:
    assert process.stdin and process.stdout and process.stderr
    with process.stdout, process.stderr:
        with contextlib.suppress(BrokenPipeError), process.stdin:
            reply = _parse_line(process.stdout.readline())
            if "wants" in reply:
                process.stdin.write(json.dumps({name: available[name]() for name in reply["wants"]}).encode())
        if "wants" in reply:
            reply = _parse_line(process.stdout.readline())
        if not reply:
            ending = process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2] or "was killed"
            raise RunError("python", f"{call} gave no result: its process {ending}.")
        # Time to flush its files and run its exit handlers, but not to wait for threads that it left behind.
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_EXIT_SECONDS)
    if "error" in reply:
        raise FunctionFailed("python", shorten(redact_error(reply["error"]), _LONGEST_MESSAGE))
    return reply["result"]


def _parse_line(line: bytes) -> dict[str, Value]:
    """Empty if the process ended before the line did."""
    return dict(json.loads(line)) if line.endswith(b"\n") else {}
