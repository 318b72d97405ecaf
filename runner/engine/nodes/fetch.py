from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from runner.base.items import Item, item_handle
from runner.base.steps import Fetched, Outcome
from runner.base.times import parse_duration
from runner.engine.fetching import fill_in, identities, newest_first, select
from runner.engine.run import Visit
from runner.kinds.nodes.fetch import Fetch

_DEFAULT_SECONDS = 120


def run(node: Fetch, visit: Visit) -> Outcome:
    plan = fill_in(visit.scope.workflow.data["nodes"][visit.name], visit.variables("", ""))
    since = _since(plan.since, visit)
    readable = [entry for entry in plan.sources if entry.source]
    readings = visit.run.services.sources(
        visit.path,
        [entry.source for entry in readable if entry.source],
        folder=visit.scope.workflow.folder,
        since=since,
        deadline=visit.deadline if node.timeout else visit.deadline.within(_DEFAULT_SECONDS, "The fetch"),
    )
    failures = [f"{entry.label} ({entry.error})" for entry in plan.sources if not entry.source]
    offers: list[list[Item]] = []
    for entry, reading in zip(readable, readings, strict=True):
        if reading.error:
            failures.append(f"{entry.label} ({reading.error})")
        for warning in reading.warnings:
            visit.warn(f"{entry.label}: {warning}")
        offers.append(select(reading.items, since, plan.include, plan.exclude))
    for failure in failures:
        visit.warn(f"Could not read {failure}.")
    if plan.new_only:
        offers = _new(offers, [reading.items for reading in readings], plan.limit, visit)
    fetched = Fetched(sources=[entry.label for entry in plan.sources], unread=failures, limit=plan.limit)
    return replace(outcome(newest_first([offer[: plan.limit] for offer in offers]), fetched, visit), fetched=fetched)


def outcome(items: list[Item], fetched: Fetched, visit: Visit) -> Outcome:
    failures = fetched["unread"]
    if items:
        return Outcome(value=items)
    # A day on which nothing could be read must not pass for a quiet one.
    if len(failures) == len(fetched["sources"]):
        return Outcome(port=None, trouble=("source", f"No source could be read: {'; '.join(failures)}."))
    if visit.is_wired("empty"):
        return Outcome(port="empty", value="Nothing new.", decisions=["empty"])
    if failures:
        return Outcome(port=None, trouble=("source", f"Nothing was new, and it could not read {'; '.join(failures)}."))
    return Outcome(port=None)


def _since(since: str | None, visit: Visit) -> datetime | None:
    if since == "last_run":
        return visit.run.services.seen.last_good_slot()
    return visit.run.slot - timedelta(seconds=parse_duration(since)) if since else None


def _new(offers: Sequence[list[Item]], listed: Sequence[list[Item]], limit: int, visit: Visit) -> list[list[Item]]:
    pairs = []
    for offer, items in zip(offers, listed, strict=True):
        known_as = dict(zip(map(id, items), identities(items), strict=True))
        pairs.append([(known_as[id(item)], item_handle(item)) for item in offer])
    claimed = visit.run.services.seen.claim(pairs, limit)
    return [[item for item in items if item_handle(item) in claimed] for items in offers]
