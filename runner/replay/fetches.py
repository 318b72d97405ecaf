"""A `fetch` in a replay gives what the old run's gave, less what the working tree's filters leave out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from runner.content.items import Item, item_handle
from runner.content.values import plural
from runner.core.times import iso, parse_duration
from runner.engine.context import Visit
from runner.nodes.fetch import run as fetch
from runner.nodes.fetch.choosing import select
from runner.nodes.fetch.filling import FetchPlan, fill_in
from runner.nodes.fetch.spec import Fetch
from runner.records.steps import Outcome, Step


@dataclass
class RecordedFetches:
    steps: Sequence[Step]
    claimed: set[str]
    notes: set[str] = field(default_factory=set)

    def __call__(self, node: Fetch, visit: Visit) -> Outcome:
        plan = fill_in(visit.scope.workflow.data["nodes"][visit.name], visit.variables("", ""), visit.run.repo.registry)
        labels = [entry.label for entry in plan.sources]
        step = self._counterpart(visit, labels)
        if step is None or step.fetched is None:
            self.notes.add(f"The old run has no items for {visit.path!r}, so its sources were read now.")
            return fetch.run(node, visit)
        if labels != step.fetched["written"]:
            self.notes.add(f"The sources of {visit.path!r} have changed. It was given the old run's items.")
        recorded = step.value if step.port == "out" else []
        items = _filtered(recorded, plan, step.fetched["limit"], visit)
        if len(items) < len(recorded):
            left_out = f"{len(recorded) - len(items):,} of {plural(len(recorded), 'recorded item')}"
            self.notes.add(f"The filters of {visit.path!r} now leave out {left_out}.")
        if plan.new_only:
            self.claimed.update(map(item_handle, items))
        for warning in step.warnings:
            visit.warn(warning)
        return replace(fetch.outcome(items, step.fetched, visit), fetched=step.fetched)

    def _counterpart(self, visit: Visit, labels: list[str]) -> Step | None:
        """The same visit, else the same node's last, else that of a node that has only been renamed."""

        def closeness(step: Step) -> tuple[bool, ...]:
            same_sources = step.fetched is not None and step.fetched["written"] == labels
            renamed = same_sources and step.node.removeprefix(visit.scope.path) not in visit.scope.workflow.nodes
            return step.key == visit.key, step.node == visit.path, renamed

        best = max((step for step in reversed(self.steps) if step.fetched), key=closeness, default=None)
        return best if best and any(closeness(best)) else None


def _filtered(items: list[Item], plan: FetchPlan, old_limit: int, visit: Visit) -> list[Item]:
    if plan.since and plan.since != "last_run":
        earliest = iso(visit.run.slot - timedelta(seconds=parse_duration(plan.since)))
        items = [item for item in items if (item["published"] or earliest) >= earliest]
    items = select(items, plan.include, plan.exclude)
    if plan.limit >= old_limit:  # two sources may share a name, so a limit is never applied twice
        return items
    kept, taken = [], Counter[str]()
    for item in items:
        taken[item["source"]] += 1
        kept += [item] if taken[item["source"]] <= plan.limit else []
    return kept
