"""What the commands that run a workflow here share: progress, Ctrl-C, the summary and the exit code."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

import click

from runner.cli.output import say_json, say_markdown, tell
from runner.cli.progress import Logged, showing_progress
from runner.cli.streaming import Printer, say_line
from runner.cli.summary import headline, notes
from runner.language.replies import read_script
from runner.records.progress import Progress
from runner.records.run import RunRecord
from runner.runs.execute import Options
from runner.runs.streaming import Events

_EXIT_CODES = {"failed": 1, "cancelled": 1, "waiting": 3}
_COLOURS = {"succeeded": "green", "failed": "red", "cancelled": "red"}


@contextlib.contextmanager
def options_for_here(script: Path | None, model: str | None = None, shown: Progress | None = None) -> Iterator[Options]:
    """Meanwhile, progress is shown and Ctrl-C cancels the run."""
    replies = read_script(script) if script else None
    cancelled = threading.Event()

    def cancel(number: int, _: object) -> None:
        cancelled.set()
        signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once

    before = {number: signal.signal(number, cancel) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with contextlib.nullcontext(shown) if shown else showing_progress() as progress:
            yield Options(model=model, script=replies, progress=progress, cancelled=cancelled)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run_here(
    start: Callable[[Options], RunRecord], *, script: Path | None, as_json: bool, model: str | None = None
) -> NoReturn:
    with options_for_here(script, model) as options:
        record = start(options)
    if as_json:
        say_json(record.as_json())
    else:
        if record.answer is not None:
            say_markdown(record.answer)
            tell()
        sum_up(record)
    click.get_current_context().exit(exit_code(record))


def stream_here(
    start: Callable[[Options], RunRecord], *, script: Path | None, as_json: bool, model: str | None = None
) -> NoReturn:
    printer = Printer()
    with options_for_here(script, model, Events(say_line if as_json else printer.show, rest=Logged())) as options:
        record = start(options)
    if as_json:
        say_line({"event": "run_finished", "record": record.as_json()})
    else:
        printer.finish(record)
        sum_up(record)
    click.get_current_context().exit(exit_code(record))


def sum_up(record: RunRecord) -> None:
    for line, colour in notes(record):
        tell(line, colour)
    tell(headline(record), _COLOURS.get(record.status, "yellow"))


def exit_code(record: RunRecord) -> int:
    """A delivery that is pending will be tried again. One that has failed never will."""
    return _EXIT_CODES.get(record.status, int(any(delivery.status == "failed" for delivery in record.deliveries)))
