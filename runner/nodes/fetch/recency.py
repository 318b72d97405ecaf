"""Which items are recent enough for `since`."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from runner.content.items import Item, digest
from runner.core.times import iso, parse_duration, parse_time
from runner.engine.context import Visit
from runner.nodes.fetch.filling import Entry, FetchPlan
from runner.records.identity import Traits
from runner.records.windows import Window


class Recency:
    """With `last_run`, each source has a window of its own, which moves on only when the source was read."""

    def __init__(self, plan: FetchPlan, visit: Visit) -> None:
        self._node, self._store, self._new_only = visit.path, visit.run.services.windows, plan.new_only
        self._tracks = plan.since == "last_run"
        if self._tracks:
            start = self._store.last_good_slot()
        else:
            start = visit.run.slot - timedelta(seconds=parse_duration(plan.since)) if plan.since else None
        self._default = Window(iso(start) if start else "", None if plan.new_only else {})
        stored = self._store.windows(self._node) if self._tracks else {}
        # With `new_only` turned off, nothing says which of the older items were given.
        self._stored = {key: window for key, window in stored.items() if plan.new_only or window.given is not None}
        self._keys: dict[int, str] = {}
        self._named: Counter[str] = Counter()
        self._read: dict[str, Window] = {}
        self._unread: dict[str, Window] = {}
        earliest = min(self._window(entry).start for entry in plan.sources) if plan.sources else ""
        self.earliest = parse_time(earliest) if earliest else None

    def recent(self, entry: Entry, items: list[Item], traits: Sequence[Traits | None]) -> list[Item]:
        """An undated item is never too old."""
        window, given = self._window(entry), dict[str, str]()
        recent = []
        for item, its_traits in zip(items, traits, strict=True):
            if not (date := item["published"]):
                recent.append(item)
            elif date >= window.start:
                marks = _fingerprints(item, its_traits) if self._tracks else []
                if not any(mark in (window.given or ()) for mark in marks):
                    recent.append(item)
                given |= {mark: date for mark in marks if mark not in (window.given or ())}
        keeps_given = not self._new_only or window.given
        self._read[self._key(entry)] = Window(window.start, ({} if self._new_only else given) if keeps_given else None)
        return recent

    def hold(self, entry: Entry) -> None:
        """The source could not be read."""
        self._unread[self._key(entry)] = self._window(entry)

    def save(self) -> None:
        if self._tracks:
            self._store.save_windows(self._node, self._read, self._unread)

    def _window(self, entry: Entry) -> Window:
        """A feed that its list names for the first time starts where the list's window does."""
        listed_in = self._stored.get(self._key(entry.listed_in)) if entry.listed_in else None
        return self._stored.get(self._key(entry), listed_in or self._default)

    def _key(self, entry: Entry) -> str:
        if id(entry) not in self._keys:
            name = entry.address or entry.label
            self._named[name] += 1
            self._keys[id(entry)] = digest(f"{name}\n{self._named[name]}")
        return self._keys[id(entry)]


def _fingerprints(item: Item, traits: Traits | None) -> list[str]:
    """An item with the same date and one of these was given before. A new date brings it back into the window."""
    names = [traits.title, traits.id or (traits.own_link and traits.link)] if traits else [item["id"]]
    return [digest(f"{item['published']}\n{name}")[:16] for name in names if name]
