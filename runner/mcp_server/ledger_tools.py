"""The tools that read runs. They change nothing, and make no ledger where there is none."""

from pathlib import Path
from typing import Any

import sqlalchemy as sa

from runner.core.errors import Refused, suggest
from runner.ledger import listing, records, runs
from runner.ledger.database import Database
from runner.ledger.messages import read_transcript
from runner.ledger.search import search
from runner.ledger.state import State
from runner.records.run import RunRecord

_LISTED = ("id", "workflow", "schedule", "trigger", "status", "reason", "due", "started", "commit", "cost_usd", "error")


def runs_list(root: Path, **filters: Any) -> dict[str, Any]:
    if (database := _ledger(root)) is None:
        return {"runs": []}
    with database.read() as connection:
        rows = listing.find(connection, **_as_asked(connection, **filters))
    return {"runs": [_listed(records.summary(row)) for row in rows]}


def runs_search(root: Path, words: str, **filters: Any) -> dict[str, Any]:
    if (database := _ledger(root)) is None:
        return {"runs": []}
    with database.read() as connection:
        hits = search(connection, words, **_as_asked(connection, **filters))
    return {"runs": [_listed(records.summary(hit.run)) | {"excerpt": hit.excerpt} for hit in hits]}


def runs_show(root: Path, id: str, messages: bool, node: str | None = None, call: int | None = None) -> dict[str, Any]:
    if (database := _ledger(root)) is None:
        raise Refused(f"There is no run {id!r}.", "Nothing has been run here yet.")
    with database.read() as connection:
        record = records.get(connection, id)
        if not (messages or node or call):
            return record.as_json()
        whole = read_transcript(connection, record.id).as_json()
    wanted = [one for one in whole["messages"] if node in (None, one["node"]) and call in (None, one["number"])]
    if whole["messages"] and not wanted:
        nodes = {one["node"] for one in whole["messages"]}
        hint = suggest(node, nodes, "nodes with calls") if node and node not in nodes else "Ask for `messages` alone."
        raise Refused(f"The run {record.id} has no such call among its {len(whole['messages'])}.", hint)
    numbers = {one["number"] for one in wanted}
    stories = [one for one in whole["stories"] if not (node or call) or numbers.intersection(one["calls"])]
    return _listed(record) | {"answer": record.answer} | whole | {"messages": wanted, "stories": stories}


def _ledger(root: Path) -> Database | None:
    state = State(root, claims=False)
    return state.database if state.has_ledger else None


def _as_asked(
    connection: sa.Connection, status: str | None = None, before: str | None = None, **others: Any
) -> dict[str, Any]:
    return {"statuses": [status] if status else [], "before": runs.get(connection, before) if before else None} | others


def _listed(record: RunRecord) -> dict[str, Any]:
    whole = record.as_json()
    return {key: whole[key] for key in _LISTED}
