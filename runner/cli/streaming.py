"""Prints a run's events as they come: replies on standard output and nodes on standard error, or JSON lines."""

import json

import click

from runner.cli.output import say, tell
from runner.content.text import printable
from runner.records.run import RunRecord
from runner.runs.streaming import Event


def say_line(event: Event) -> None:
    click.echo(json.dumps(event))


class Printer:
    def __init__(self) -> None:
        self._call: int | None = None
        self._reply, self._in_a_line = "", False

    def show(self, event: Event) -> None:
        if event["event"] != "token":
            self._end_line()
            tell(f"{event['node']}: {event['event'].removeprefix('node_')}", "bright_black")
            return
        if event["call"] != self._call:
            self._end_line()
            self._call, self._reply = event["call"], ""
        self._reply, self._in_a_line = self._reply + event["text"], True
        click.echo(printable(event["text"]), nl=False)

    def finish(self, record: RunRecord) -> None:
        """With the answer, unless that was the last reply."""
        self._end_line()
        if record.answer is not None and record.answer.strip() != self._reply.strip():
            say(record.answer)

    def _end_line(self) -> None:
        if self._in_a_line:
            say()
            self._in_a_line = False
