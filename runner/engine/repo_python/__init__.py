"""Runs a function of the repo's in a new process, so that nothing it does or imports can touch this one."""

import contextlib
import functools
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Literal, Protocol

from runner.content.values import Value, shorten
from runner.core.deadline import Deadline
from runner.core.environment import environment
from runner.core.errors import RunError
from runner.core.process_reaper import kept
from runner.core.processes import end_process
from runner.core.threads import in_background
from runner.engine.context import Visit
from runner.security.secrets import redact_error

MAX_RESULT_BYTES = 10_000_000
"""Limit: A Python function may return {:size}. A larger result is an error."""
_LONGEST_MESSAGE = 1000
_EXIT_SECONDS = 1
_CHILD = Path(__file__).with_name("child.py")


class FunctionFailed(RunError):
    """It raised, or gave or was given something wrong. A process that dies is a plain RunError."""


Answer = Callable[[dict[str, Any]], None]


class Calls(Protocol):
    """Answers for the model calls that the child makes through LangChain."""

    refused: Future[None]
    """It gets an exception if the child must be ended."""
    variables: dict[str, str]
    """For the child's environment, where that has no value for them."""

    def begin(self, number: int, asked: dict[str, Any], answer: Answer) -> None: ...

    def hear(self, news: dict[str, Any]) -> None: ...

    def close(self) -> None:
        """The child has ended. Returns once every call is on record."""

    def check(self, ended_by: int | None) -> None:
        """Raises what the calls have made of the job. `ended_by` is the call whose error the child ended with."""


def run_function(
    job: Literal["node", "describe", "tool", "graph"],
    call: str,
    visit: Visit,
    deadline: Deadline,
    available: Mapping[str, Callable[[], Value]],
    calls: Calls | None = None,
) -> Value:
    """`call` is `file.py:function`. The child asks for what it needs from `available`, and only that is built."""
    deadline.check()
    name, _, function = call.rpartition(":")
    file = Path(os.path.normpath(visit.scope.workflow.folder / name))
    arguments = [job, str(visit.run.repo.root), str(file), function, str(MAX_RESULT_BYTES)]
    variables = dict(environment())
    variables |= {key: value for key, value in (calls.variables if calls else {}).items() if not variables.get(key)}
    try:
        process = subprocess.Popen(
            kept([sys.executable, "-P", str(_CHILD), *arguments]),
            cwd=file.parent,
            env={**variables, "PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise RunError("python", f"No process could be started for {call}: {error.strerror}.") from error
    try:
        exchange = in_background(lambda: _exchange(process, call, available, calls))
        deadline.wait(exchange, *([calls.refused] if calls else []))
    finally:
        end_process(process)
        if calls:
            calls.close()
    if calls:
        calls.check(exchange.result().get("of_call") if exchange.done() and not exchange.exception() else None)
    reply = exchange.result()
    if "error" in reply:
        raise FunctionFailed("python", shorten(redact_error(reply["error"]), _LONGEST_MESSAGE))
    return reply["result"]


def _exchange(
    process: "subprocess.Popen[bytes]", call: str, available: Mapping[str, Callable[[], Value]], calls: Calls | None
) -> dict[str, Value]:
    """Gives the child's last line."""
    assert process.stdin and process.stdout and process.stderr
    to_child, writing = process.stdin, threading.Lock()

    def answer(number: int, given: dict[str, Any]) -> None:
        line = json.dumps({"id": number, **given}).encode() + b"\n"
        with writing, contextlib.suppress(BrokenPipeError, ValueError):  # the child has ended
            to_child.write(line)
            to_child.flush()

    with process.stdout, process.stderr:
        with contextlib.suppress(BrokenPipeError), to_child:
            while (line := _parse_line(process.stdout.readline())).keys() & {"id", "of"}:
                if "wants" in line:
                    answer(line["id"], {"values": {name: available[name]() for name in line["wants"]}})
                elif calls and "call" in line:
                    calls.begin(line["id"], line["call"], functools.partial(answer, line["id"]))
                elif calls:
                    calls.hear(line)
                elif "call" in line:
                    answer(line["id"], {})
        if not line:
            ending = process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2] or "was killed"
            raise RunError("python", f"{call} gave no result: its process {ending}.")
        # Time to flush its files and run its exit handlers, but not to wait for threads that it left behind.
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_EXIT_SECONDS)
    return line


def _parse_line(line: bytes) -> dict[str, Value]:
    """Empty if the process ended before the line did."""
    return dict(json.loads(line)) if line.endswith(b"\n") else {}
