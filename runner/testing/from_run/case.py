"""The part of a case that says what the run was given."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from runner.content.items import horizon, is_items
from runner.core.times import iso
from runner.language.mounts import family
from runner.language.repo import Repo
from runner.language.stand_ins import tool_of
from runner.language.workflow import Workflow
from runner.testing.from_run.recorded import Recorded
from runner.testing.from_run.replies import replies_of
from runner.testing.from_run.sources import sources_of


def given_to(run: Recorded, repo: Repo, *, shortened: bool) -> dict[str, Any]:
    row, workflow = run.row, repo.workflow(run.row.workflow)
    schedule = repo.schedule(row.schedule) if row.schedule in repo.schedule_paths else None
    zone = schedule.zone(repo.settings) if schedule else repo.settings.zone
    slot = (row.due or row.started).astimezone(zone)
    unwritten = next((step for step in run.steps if step.memory and step.memory["status"] == "failed"), None)
    fetched = (item for step in run.steps if step.fetched and is_items(step.value) for item in step.value)
    dates = (item["published"] or "" for item in fetched)
    case = {
        "date": f"{slot:%Y-%m-%d}",
        "time": f"{slot:%H:%M}",
        "timezone": zone.key if zone != repo.settings.zone else None,
        "now": iso(row.started) if any(date > horizon(slot, slot) for date in dates) else None,
        "schedule": row.schedule,
        "thread": row.thread,
        "inputs": _inputs(run, workflow),
        "sources": sources_of(run.steps, shortened=shortened),
        "recalled": _recalled(run),
        "stories": {step.node: dict(step.kept) for step in run.steps if step.kind == "rank" and step.kept},
        "replies": replies_of(run),
        "tools": _tools(run, {name for member in family(repo, workflow) for name in member.tools}),
        "http": _requests(run),
        "approvals": _grouped((answer.node, _decision(answer)) for answer in run.answers),
        "memory": {"error": " ".join(unwritten.warnings) or "It could not be written."} if unwritten else None,
    }
    return {key: value for key, value in case.items() if value}


def _grouped(pairs: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    grouped = defaultdict(list)
    for key, value in pairs:
        grouped[key].append(value)
    return dict(grouped)


def _inputs(run: Recorded, workflow: Workflow) -> dict[str, Any]:
    """One that has its default is left out, so that the test notices a new default."""
    defaults = {name: schema["default"] for name, schema in workflow.inputs.items() if "default" in schema}
    return {name: value for name, value in run.row.inputs.items() if name not in defaults or value != defaults[name]}


def _recalled(run: Recorded) -> dict[str, list[str]]:
    recalled = _grouped((step.node, step.kept or "") for step in run.steps if step.kind == "memory")
    return {node: texts for node, texts in recalled.items() if any(texts)}


def _tools(run: Recorded, known: set[str]) -> dict[str, list[Any]]:
    """The calls of one turn are made at once, so each result names its arguments."""
    calls = [call for call in run.tool_calls if tool_of(call.tool, known)]
    counts = Counter(call.tool for call in calls)
    return _grouped(
        (
            call.tool,
            ({"when": json.dumps(call.args, ensure_ascii=False)} if counts[call.tool] > 1 else {})
            | ({"error": call.result.removeprefix("Error: ")} if call.failed else {"result": call.result}),
        )
        for call in calls
    )


def _requests(run: Recorded) -> dict[str, list[Any]]:
    failure, results = run.record.error, []
    for step in (step for step in run.steps if step.kind == "http"):
        if step.port == "out":
            results.append((step.node, {"result": step.value}))
            continue
        message = step.branch_error[1] if step.branch_error else failure.message if failure else "It failed."
        results.append((step.node, {"error": re.sub(r"^The \w+ request failed: ", "", message)}))
    return _grouped(results)


def _decision(answer: Any) -> Any:
    more = ({"note": answer.note} if answer.note else {}) | ({"edit": answer.edit[0]} if answer.edit else {})
    return {"decision": answer.decision} | more if more else answer.decision
