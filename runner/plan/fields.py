"""How two versions of a YAML file differ in meaning. Comments, layout, anchors and defaults written out do not."""

import functools
import json
import math
from collections.abc import Callable, Iterator, Mapping
from posixpath import dirname
from typing import Any

import yaml

from runner.kinds.fields import ANY, Declared, Type
from runner.language.paths import references
from runner.language.workflow import Workflow
from runner.plan.diffs import edit_of, text_difference, visible
from runner.plan.masking import Mask
from runner.plan.model import Difference, Part
from runner.plan.version import Source

_SHORT = 60
_ENTRIES: dict[str, Part] = {
    "nodes": "node",
    "tools": "tool",
    "inputs": "field",
    "models": "field",
    "labels": "field",
    "tokens": "field",
    "environments": "field",
}


def source_differences(old: Source | None, new: Source | None, mask: Mask) -> list[Difference]:
    if old and old.entry and not new:
        return [Difference("removed", "field", f"for_each.{old.entry}")]
    if new and new.entry and new.file and not (old and old.file):
        fields = {key: value for key, value in new.file.data.items() if not key.startswith("x-")}
        return [text_difference("field", f"for_each.{new.entry}", None, _spelled(fields, flow=False), _wary(mask))]
    if new and new.entry and not new.file and new.entry != next(iter(new.document.data["for_each"])):
        # The first entry shows the file's text, or each would.
        same_text = old and old.document.text == new.document.text
        return [] if same_text else [Difference(edit_of(old, new), "file", new.path, note="lint rejects it")]
    if not new:
        return [Difference("removed", "file", old.path)] if old else []
    if old and old.file and new.file:
        found = list(_fields("", old.file, new.file, old.file.data, new.file.data, mask))
        if isinstance(old.file, Workflow) and isinstance(new.file, Workflow):
            found += _wiring(old.file, new.file)
            if dirname(old.path) != dirname(new.path) and any(references(new.file)):  # its paths now lead elsewhere
                found.append(Difference("changed", "file", new.path, note="moved to another folder"))
        return found
    if old and not old.file and not new.file and _same_document(old, new):
        return []
    hide = functools.partial(mask, broken=not new.file or bool(old and not old.file))
    before = old.document.text if old else None
    if not new.document.text and new.document.faults:
        return [Difference(edit_of(before, new), "file", new.path, note="cannot be read")]
    return [text_difference("file", new.path, before, new.document.text, hide)]


def _same_document(old: Source, new: Source) -> bool:
    if old.document.faults or new.document.faults:
        return old.document.text == new.document.text
    return same(old.document.data, new.document.data)


def same(old: Any, new: Any, declared_as: Type = ANY) -> bool:
    before, after = (json.dumps(_meaning(value, declared_as), sort_keys=True) for value in (old, new))
    return before == after


def _meaning(value: Any, declared_as: Type = ANY) -> Any:
    if isinstance(value, Declared):
        fields = {key: _meaning(getattr(value, field.attribute), field.type) for key, field in value.fields().items()}
        return [type(value).__name__, fields]
    if isinstance(value, dict):
        entries = {str(name): _meaning(inner, declared_as.element or ANY) for name, inner in value.items()}
        return list(entries.items()) if declared_as.ordered else entries
    if isinstance(value, list | tuple):
        return [_meaning(inner) for inner in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _fields(
    prefix: str, old: Declared, new: Declared, old_data: Mapping[str, Any], new_data: Mapping[str, Any], mask: Mask
) -> Iterator[Difference]:
    for key, field in new.fields().items():
        was, now = getattr(old, field.attribute), getattr(new, field.attribute)
        if (key == "edges" and not prefix) or same(was, now, field.type):
            continue
        before, after = old_data.get(key, field.default), new_data.get(key, field.default)
        if not prefix and key in _ENTRIES:
            yield from _entries(key, was, now, before, after, mask)
        elif isinstance(now, Declared) and isinstance(before, dict) and isinstance(after, dict):
            yield from _fields(f"{prefix}{key}.", was, now, before, after, mask)
        else:
            yield _value("field", prefix + key, before, after, mask)


def _entries(
    key: str, old: dict[str, Any], new: dict[str, Any], old_data: dict[str, Any], new_data: dict[str, Any], mask: Mask
) -> Iterator[Difference]:
    part = _ENTRIES[key]
    for name in new | old:
        was, now, before, after = old.get(name), new.get(name), old_data.get(name), new_data.get(name)
        if name in old and name in new and same(was, now):
            continue
        if (
            isinstance(was, Declared)
            and type(was) is type(now)
            and isinstance(before, dict)
            and isinstance(after, dict)
        ):
            yield from _fields(f"{key}.{name}.", old[name], new[name], before, after, mask)
        elif key == "environments":  # a name may have nothing after it
            before, after = ((data[name] or {}) if name in data else None for data in (old_data, new_data))
            yield from [_value(part, f"{key}.{name}", before, after, _wary(mask))] if before != after else ()
        else:
            yield _value(part, f"{key}.{name}" if part == "field" else name, before, after, mask)


def _wary(mask: Mask) -> Callable[[str], str]:
    """Lint has not seen the fields of an environment that is misspelt or broken."""
    return functools.partial(mask, broken=True)


def _value(part: Part, name: str, before: Any, after: Any, mask: Callable[[str], str]) -> Difference:
    before, after = (None if value == "" else value for value in (before, after))
    old, new = (None if value is None else _spelled(value, flow=True) for value in (before, after))
    if old == new:  # 5 and "5"
        old, new = json.dumps(before), json.dumps(after)
    if all(text is None or (len(text) <= _SHORT and text == " ".join(text.split())) for text in (old, new)):
        old, new = (text and visible(mask(text)) for text in (old, new))
        return Difference(edit_of(before, after), part, name, old, new)
    old, new = (None if value is None else _spelled(value, flow=False) for value in (before, after))
    return text_difference(part, name, old, new, mask)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _spelled(value: Any, *, flow: bool) -> str:
    if isinstance(value, str):
        return value
    text = yaml.dump(
        value, Dumper=_Dumper, default_flow_style=flow, sort_keys=False, allow_unicode=True, width=math.inf
    )
    return text.removesuffix("...\n").removesuffix("\n")


def _wiring(old: Workflow, new: Workflow) -> Iterator[Difference]:
    before, after = (dict.fromkeys(map(str, workflow.edges)) for workflow in (old, new))
    yield from (Difference("added", "edge", edge) for edge in after if edge not in before)
    yield from (Difference("removed", "edge", edge) for edge in before if edge not in after)
    earlier = _orders(old)
    for name, order in _orders(new).items():
        was = earlier.get(name, [])
        if [one for one in was if one in order] != [one for one in order if one in was]:
            yield Difference("changed", "order", name, ", ".join(was), ", ".join(order))


def _orders(workflow: Workflow) -> dict[str, list[str]]:
    """Where order has meaning: which output is the answer, a join's sections, and a supervisor's first worker."""
    orders = {"outputs": [name for name, node in workflow.nodes.items() if node.is_output]}
    for edge in workflow.edges:
        if (target := workflow.nodes.get(edge.target)) and target.follows_edge_order():
            orders.setdefault(f"{edge.target}.in", []).append(str(edge).partition(" ")[0])
        if (source := workflow.nodes.get(edge.source)) and source.most_tasks() and not source.splits_value:
            orders.setdefault(f"{edge.source}.out", []).append(edge.target)
    return orders
