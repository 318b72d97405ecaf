"""Sending a value back: what a grader's `revise` and an approval's `rejected` share."""

from runner.content.values import as_text
from runner.engine.context import Visit
from runner.records.steps import Outcome


def attempt_number(visit: Visit) -> int:
    """From 1. Only `send_back` keeps the count, so leaving by any other port resets it."""
    return 1 + int((visit.previous.kept or 0) if visit.previous else 0)


def send_back(visit: Visit, port: str, note: str, verdict: dict[str, str] | None = None) -> Outcome:
    if visit.loops_back(port):
        return Outcome(
            port=port, value=visit.value, decisions=[port], note=note, verdict=verdict, kept=attempt_number(visit)
        )
    return Outcome(port=port, value=f"{as_text(visit.value)}\n\nNote: {note}", decisions=[port], verdict=verdict)
