"""All that a past run was given, as one value that can be replayed away from its ledger."""

from typing import Any, Literal

import sqlalchemy as sa
from pydantic import AwareDatetime, BaseModel

from runner.ledger import approvals, journal, listing, memory_export, replies, requests, runs, stories, tables
from runner.ledger.codec import STEP, TOOL_CALL
from runner.records.run import GOOD, ToolCall
from runner.records.steps import Step
from runner.records.stories import Past, Sighting

ANY_OTHER_NODE = ""


class KnownStories(BaseModel):
    runs: list[list[Sighting]]
    told: list[Sighting]

    def as_past(self, claimed: set[str]) -> Past:
        return Past(self.runs, self.told, claimed)


class Decision(BaseModel):
    node: str
    approved: bool
    note: str


class Recording(BaseModel):
    """For `plan --replay`. It holds what the ledger does, so its secrets are already hidden."""

    version: Literal[1] = 1
    id: str
    commit: str | None
    slot: AwareDatetime
    started: AwareDatetime
    last_good_slot: AwareDatetime | None
    pruned: bool
    thread: str | None
    inputs: dict[str, Any]
    """Those that its trigger gave in place of its schedule's."""
    outside_inputs: list[str]
    fetches: list[dict[str, Any]]
    requests: list[requests.Entry]
    tool_calls: list[ToolCall]
    replies: dict[str, list[dict[str, Any]]]
    stories: dict[str, KnownStories]
    """By `rank` node."""
    memory: memory_export.Rows
    decisions: dict[str, Decision]
    """By the key of an approval node's step."""
    batched: bool

    def fetch_steps(self) -> list[Step]:
        return [STEP.decode(step) for step in self.fetches]


def last_recordings(connection: sa.Connection, schedule: str, count: int) -> list[Recording]:
    """Of the schedule's latest runs that started and ended, newest first."""
    ended = listing.find(connection, limit=count, schedule=schedule, statuses=(*GOOD, "failed"))
    return [_recording(connection, run) for run in ended if run.started]


def _recording(connection: sa.Connection, run: runs.RunRow) -> Recording:
    steps = journal.read_steps(connection, run.id)
    ranks = {step.node for step in steps if step.kind == "rank"} | {ANY_OTHER_NODE}
    pasts = {node: stories.past_of(connection, run, node, tables.runs.c.started < run.started) for node in ranks}
    remembered = [one for step in steps for one in (step.remember, step.memory) if one]
    asked = {step.key for step in steps if step.kind == "approval"}
    return Recording(
        id=run.id,
        commit=run.commit,
        slot=run.due or run.started,
        started=run.started,
        last_good_slot=runs.last_good_slot(connection, run),
        pruned=run.pruned,
        thread=run.thread,
        inputs=run.given_inputs or {},
        outside_inputs=run.outside_inputs or [],
        fetches=[STEP.encode(step) for step in steps if step.fetched],
        requests=list(requests.entries(connection, run.id).values()),
        tool_calls=[TOOL_CALL.decode(row.call) for row in listing.tool_calls_of(connection, run.id)],
        replies=replies.of_run(connection, run.id),
        stories={
            node: KnownStories(runs=[list(met) for met in past.runs], told=list(past.told))
            for node, past in pasts.items()
        },
        memory=memory_export.export(connection, run, {(one["segment"], one["scope"]) for one in remembered}),
        decisions={
            row.key: Decision(node=row.node, approved=row.decision == "approved", note=row.note or "")
            for row in approvals.decided(connection, run.id)
            if row.key in asked
        },
        batched=any(call.batch for call in listing.calls_of(connection, run.id)),
    )
