"""The items that a run fetched, as stand-ins for its sources."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from runner.content.items import Item, is_items, item_handle, short_handle
from runner.records.steps import Fetched, Origin, Step

_ENOUGH_TO_RANK = 600
"""In characters. A `rank` looks no further into a text."""


def sources_of(steps: list[Step], *, shortened: bool) -> dict[str, Any]:
    """`shortened` cuts the texts of the items that a `rank` left out."""
    fetches = [(step, origin) for step in steps if step.fetched for origin in _origins(step, step.fetched)]
    ranks = (step for step in steps if shortened and step.kind == "rank")
    left_out = {handle for step in ranks for handle in step.passed_over}
    addresses, read_by = defaultdict(set), defaultdict(set)
    for step, origin in fetches:
        addresses[origin["name"]].add(origin["address"])
        read_by[step.node].add((origin["name"], origin["address"]))
    given: dict[str, Any] = {}
    for step, origin in fetches:
        if origin["name"] and len(addresses[origin["name"]]) == 1:
            key = origin["name"]
        else:
            key = step.node if len(read_by[step.node]) == 1 else origin["address"] or origin["name"] or step.node
        entries = _entries(step, origin, origin["name"] or key, left_out)
        if origin["feed"] is None:
            _add(given, key, entries, origin)
        else:
            _add(given.setdefault(key, {"feeds": {}})["feeds"], origin["feed"], entries, origin)
    return given


def _origins(step: Step, fetched: Fetched) -> list[Origin]:
    """An earlier release did not record them, so its items count as one source's."""
    handles = [short_handle(item) for item in step.value] if is_items(step.value) else []
    origins = fetched.get("origins") or [Origin(name=None, address=None, feed=None, holds="", error=None, items=[])]
    # A guard may have changed an item's id.
    placed = {handle for origin in origins for handle in origin["items"]}
    first = origins[0].copy()
    first["items"] = [*first["items"], *(handle for handle in handles if handle not in placed)]
    return [first, *origins[1:]]


def _add(given: dict[str, Any], key: str, entries: list[dict[str, Any]], origin: Origin) -> None:
    """A source that is read twice lists what either reading kept."""
    if origin["error"]:
        given.setdefault(key, {"error": origin["error"]})
    else:
        earlier = given[key] if isinstance(given.get(key), list) else []
        given[key] = earlier + [entry for entry in entries if entry not in earlier]


def _entries(step: Step, origin: Origin, source: str, left_out: Collection[str]) -> list[dict[str, Any]]:
    assert step.fetched
    by_handle = {short_handle(item): item for item in step.value} if is_items(step.value) else {}
    items = [by_handle[handle] for handle in origin["items"] if handle in by_handle]
    if origin["holds"] == "row":
        return [item["row"] for item in items]
    own_texts, entries = step.fetched.get("own_texts", {}), []
    for item in items:
        entry = _without_defaults(item, origin["feed"] or source, is_event=origin["holds"] == "event")
        if (own := own_texts.get(short_handle(item))) is not None:
            entry |= {"text": own, "full_text": item["text"]}
        elif item_handle(item) in left_out and "text" in entry:
            entry["text"] = entry["text"][:_ENOUGH_TO_RANK]
        entries.append(entry)
    return entries


def _without_defaults(item: Item, source: str, *, is_event: bool) -> dict[str, Any]:
    defaults = {"id": item["url"] or item["title"], "url": None, "source": source, "published": None, "text": ""}
    defaults |= {"id": item["id"], "all_day": item["all_day"], "location": ""} if is_event else {}
    given = {key: value for key, value in item.items() if key not in defaults or value != defaults[key]}
    return dict(sorted(given.items(), key=lambda pair: {"title": 0, "text": 2}.get(pair[0], 1)))
