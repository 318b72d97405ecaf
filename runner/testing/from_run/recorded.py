"""All that the ledger holds of the run that is to become a test."""

import re
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from runner.core.errors import Refused
from runner.ledger import approvals, journal, listing, records, runs
from runner.ledger.codec import TOOL_CALL
from runner.ledger.messages import read_transcript, step_of
from runner.records.messages import Transcript
from runner.records.run import RunRecord, ToolCall
from runner.records.steps import Step

OWN_CODE = ("python", "langgraph")
"""The kinds of node that run the repo's own code."""


class NoTest(Refused):
    def __init__(self, run_id: str, why: str, hint: str = "") -> None:
        super().__init__(f"The run {run_id} cannot be made a test. {why}", hint)


@dataclass(frozen=True)
class Recorded:
    row: runs.RunRow
    record: RunRecord
    steps: list[Step]
    """Each node's in the order in which a test takes them: one task at a time."""
    transcript: Transcript
    tool_calls: list[ToolCall]
    answers: list[sa.Row[Any]]
    """The approvals that were decided."""


def read_run(connection: sa.Connection, run_id: str) -> Recorded:
    """Raises NoTest if the ledger lacks what a test needs."""
    row = runs.get(connection, run_id)
    _require_an_ending(row)
    record, transcript = records.get(connection, row.id), read_transcript(connection, row.id)
    if record.calls and transcript.messages_note:
        raise NoTest(row.id, transcript.messages_note, "A test needs the replies. Make one of a later run.")
    steps = journal.read_steps(connection, row.id)
    first = {step.node: place for place, step in reversed(list(enumerate(steps)))}
    steps.sort(key=lambda step: (first[step.node], step.position))
    made = _in_order(listing.tool_calls_of(connection, row.id))
    answers = _in_order(approvals.decided(connection, row.id))
    return Recorded(row, record, steps, transcript, [TOOL_CALL.decode(one.call) for one in made], answers)


def _require_an_ending(row: runs.RunRow) -> None:
    if row.status in ("queued", "running"):
        raise NoTest(row.id, f"It is still {row.status}.", "Try again once it has ended.")
    if row.started is None:
        raise NoTest(row.id, f"It never started. Its status is {row.status}.")
    if row.status == "cancelled":
        raise NoTest(row.id, "It was cancelled, so there is no ending to expect.", "`runs retry` takes it to its end.")
    if row.pruned:
        raise NoTest(row.id, "It is past `retention`, so its items and replies are gone.", "Make one of a later run.")


def _in_order(rows: list[sa.Row[Any]]) -> list[sa.Row[Any]]:
    """Without those of an earlier attempt, whose keys start with its number."""
    return sorted((row for row in rows if "@" in step_of(row.key)), key=lambda row: numbers_in(row.key))


def numbers_in(key: str) -> list[int]:
    """The laps, tasks and turns of a key, which order the keys of one node."""
    return [int(number) for number in re.findall(r"[@#:](\d+)(?=[#/:+]|$)", key)]
