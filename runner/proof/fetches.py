"""A `fetch` in a proof reads nothing. It gives the recorded items of the sources that it still has."""

from dataclasses import dataclass, field, replace

from runner.content.items import Item
from runner.engine.context import Visit
from runner.nodes.fetch.filling import Entry, fill_in
from runner.nodes.fetch.spec import Fetch
from runner.records.steps import Fetched, Outcome, Step
from runner.replay.fetches import RecordedFetches


@dataclass
class RecordedSources(RecordedFetches):
    addresses: dict[str, str] = field(default_factory=dict)
    """By label, each source's address on the side that ran first. A recording has only the labels."""

    def __call__(self, node: Fetch, visit: Visit) -> Outcome:
        plan = fill_in(visit.scope.workflow.data["nodes"][visit.name], visit.variables("", ""), visit.run.repo.registry)
        labels = [entry.label for entry in plan.sources]
        blank = Step(key="", node="", scope="", position=[], port=None)
        step = self._counterpart(visit, labels) or blank
        old = step.fetched or Fetched(written=[], sources=[], unread=[], limit=plan.limit)
        names = self._names_now(old["written"], plan.sources)
        gone = [label for label in old["written"] if label not in names]
        for label in labels:
            if label not in names.values():
                self.notes.add(f"The source {label!r} has no recording, so it gave no items.")
        of_gone = tuple(f"{start}{label}{end}" for label in gone for start in ("", "Could not read ") for end in ": ")
        fetched = Fetched(
            written=labels,
            sources=old["sources"] if labels == old["written"] else labels,
            unread=[failure for failure in old["unread"] if not failure.startswith(of_gone)],
            limit=old["limit"],
        )
        items = self._still_given(step.value if step.port == "out" else [], names, gone)
        warnings = [warning for warning in step.warnings if not warning.startswith(of_gone)]
        step = replace(step, key=visit.key, port="out", value=items, fetched=fetched, warnings=warnings)
        return RecordedFetches([step], self.claimed, self.notes)(node, visit)

    def _names_now(self, recorded: list[str], entries: list[Entry]) -> dict[str, str]:
        """For each recorded source that is still there, its label now."""
        names = {entry.label: entry.label for entry in entries if entry.label in recorded}
        for entry in entries:
            if entry.label not in recorded:
                same = [old for old in recorded if entry.address and self.addresses.get(old) == entry.address]
                names |= {old: entry.label for old in same if old not in names}
            elif sum(other.label == entry.label for other in entries) == 1 and (
                self.addresses.setdefault(entry.label, entry.address) != entry.address
            ):
                self.notes.add(f"The new address of {entry.label!r} has no recording, so it gave the old one's items.")
        return names

    def _still_given(self, items: list[Item], names: dict[str, str], gone: list[str]) -> list[Item]:
        """An item has its source's `name`. If there is none it has the feed's own title, which no label tells."""
        named = {item["source"] for item in items}
        untitled = named - {*names, *gone}
        may_be_gone, may_be_kept = set(gone) - named, set(names) - named
        if untitled and may_be_gone and may_be_kept:
            self.notes.add(
                f"Items of {', '.join(map(repr, sorted(may_be_gone)))} may still be given. "
                "A source needs a `name` for its items to be told from others'."
            )
        dropped = {*gone, *(untitled if may_be_gone and not may_be_kept else ())}
        kept = [item for item in items if item["source"] not in dropped]
        return [item | {"source": names.get(item["source"], item["source"])} for item in kept]
