"""A file as one `for_each` entry and one environment see it. Each key still knows where it was written."""

import re
from dataclasses import dataclass, field
from typing import Any

from runner.kinds.fields import KeyPath, Schema
from runner.language.document import Document
from runner.language.yaml_tree import Position

MOST_ENTRIES = 5000
"""Limit: A schedule file may have {} entries under `for_each`."""
MOST_ENVIRONMENTS = 20
"""Limit: A file may have {} environments."""
ENTRY_NAME = {
    "type": "string",
    "pattern": r"^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$(?!\n)",
    "title": "a name of up to 100 letters, digits, _ or -",
}
_ONE_OR_THE_OTHER = {"cron": "every", "every": "cron"}


@dataclass(frozen=True, kw_only=True)
class View(Document):
    whole: Document
    entry: str | None = None
    origins: dict[KeyPath, KeyPath] = field(default_factory=dict)
    """The mapping that gave each key, or each member of a key that merges."""

    def origin(self, at: KeyPath) -> KeyPath:
        """The same place in the whole file."""
        return (*self.origins.get(at[:2], self.origins.get(at[:1], ())), *at)

    def locate(self, at: KeyPath, *, key: bool = False) -> Position:
        return self.whole.locate(self.origin(at), key=key)


def has_entries(document: Document) -> bool:
    return isinstance(document.data, dict) and "for_each" in document.data


def entries_of(document: Document) -> list[str]:
    """None if the file cannot name its schedules. It then stands for itself, and lint says why."""
    entries = document.data["for_each"] if has_entries(document) else None
    if not isinstance(entries, dict) or len(entries) > MOST_ENTRIES:
        return []
    return [name for name in entries if re.search(ENTRY_NAME["pattern"], name)]


def schedule_view(whole: Document, entry: str | None, environment: str | None) -> Document:
    """From a document that fits its schema."""
    if not has_entries(whole) and "environments" not in whole.data:
        return whole
    data = {key: value for key, value in whole.data.items() if key != "for_each"}
    view = View(whole.path, whole.text, data, whole=whole, entry=entry)
    if entry:
        _lay_over(view, whole.data["for_each"][entry], ("for_each", entry), ("inputs", "labels"))
    _apply_environment(view, environment, ("inputs", "labels"))
    return view


def settings_view(whole: Document, environment: str | None) -> Document:
    if not environment or not whole.data:
        return whole
    view = View(whole.path, whole.text, dict(whole.data), whole=whole)
    _apply_environment(view, environment, ("models", "policy"))
    return view


def _apply_environment(view: View, name: str | None, merging: tuple[str, ...]) -> None:
    if name:
        _lay_over(view, view.data.get("environments", {}).get(name), view.origin(("environments", name)), merging)


def _lay_over(view: View, fields: dict[str, Any] | None, at: KeyPath, merging: tuple[str, ...]) -> None:
    for key, value in (fields or {}).items():
        if key in merging:
            below = view.data.get(key, {})
            view.origins.update({(key, name): view.origin((key, name))[:-2] for name in below})
            view.origins.update({(key, name): at for name in value})
            value = below | value
        elif key in _ONE_OR_THE_OTHER and _ONE_OR_THE_OTHER[key] not in (fields or ()):
            view.data.pop(_ONE_OR_THE_OTHER[key], None)
            view.origins[_ONE_OR_THE_OTHER[key],] = at
        view.data[key], view.origins[key,] = value, at


def overrides(properties: Schema, names: Schema) -> Schema:
    """The schema of a mapping from names to any of these fields. A name may have nothing after it."""
    fields = {"type": ["object", "null"], "properties": properties, "additionalProperties": False}
    return {"type": "object", "propertyNames": names, "additionalProperties": fields}
