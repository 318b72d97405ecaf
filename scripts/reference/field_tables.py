"""A declaration's fields as a table, with a section for each mapping inside it."""

import typing
from collections.abc import Iterator
from typing import Any

from runner.kinds.fields import Declared, Field
from runner.kinds.variants import Kind
from scripts.reference import docstrings
from scripts.reference.field_types import ANY_VALUE, in_words, spelled
from scripts.reference.markdown import anchor, code, table

_NOTATION = {
    "| required |": "A field is optional unless the table says that it is required.",
    "| duration |": "A duration is written as `90s`, `15m`, `6h` or `2d`.",
    "†": "A field marked † takes a [template](templates.md).",
}
_MOST_REPEATED = 3


def notation(blocks: list[str]) -> str:
    """Only as much as these tables use."""
    return " ".join(sentence for sign, sentence in _NOTATION.items() if any(sign in block for block in blocks))


class FieldTables:
    """For one page. A mapping that several fields take is described once, unless it is short."""

    def __init__(self) -> None:
        self._headings: dict[type[Declared], str] = {}

    def of(self, declared: type[Declared], level: int, path: str = "", shared: type[Declared] = Declared) -> list[str]:
        """It leaves out the fields that `shared` declares in the same way."""
        hints, inherited = typing.get_type_hints(declared), {} if shared is Declared else shared.fields()
        rows, sections = [], []
        for key, field in sorted(declared.fields().items(), key=lambda pair: not pair[1].required):
            if inherited.get(key) == field:
                continue
            heading, inner = f"{path}.{key}".lstrip("."), list(dict.fromkeys(_nested(hints[field.attribute])))
            new = [one for one in inner if not self._is_described(one, heading)]
            self._headings |= dict.fromkeys(new, heading)
            sections += [(heading, new)] if new else []
            rows.append(_row(field, self._headings[inner[0]] if inner else None, hints[field.attribute]))
        blocks = [table(("Field", "Type", "Default", "Meaning"), rows)]
        for heading, new in sections:
            blocks.append(f"{'#' * level} `{heading}`")
            for place, one in enumerate(new):
                blocks += ["It may have these fields instead." if place else "", *self._section(one, level, heading)]
        return blocks

    def named(self, declared: type[Declared], heading: str, level: int) -> list[str]:
        """For a mapping that the page gives a heading of its own. Fields that take it then link there."""
        self._headings[declared] = heading
        return self.of(declared, level, heading)

    def _is_described(self, declared: type[Declared], heading: str) -> bool:
        if declared not in self._headings:
            return False
        return len(declared.fields()) > _MOST_REPEATED or heading.startswith(f"{self._headings[declared]}.")

    def _section(self, declared: type[Declared], level: int, heading: str) -> list[str]:
        for other, its_heading in self._headings.items():
            if other is not declared and issubclass(other, declared) and its_heading != heading:
                extra = code(key for key in other.fields() if key not in declared.fields())
                return [f"It has the fields of [`{its_heading}`]({anchor(its_heading)}), except {extra}."]
        summary, details, topics = docstrings.with_topics(declared, level + 1)
        fields, *mappings = self.of(declared, level, heading)
        return [summary, fields, details, topics, *mappings]


def _nested(hint: Any) -> Iterator[type[Declared]]:
    """Kinds have pages of their own."""
    if isinstance(hint, type) and issubclass(hint, Declared) and not issubclass(hint, Kind):
        yield hint
    for argument in typing.get_args(hint):
        yield from _nested(argument)


def _row(field: Field, heading: str | None, hint: Any) -> tuple[str, ...]:
    name = f"`{field.key}`" + "&nbsp;†" * ("template" in field.roles)
    more = f" See [`{heading}`]({anchor(heading)})." if heading else ""
    words = in_words(field.type.schema)
    if words == ANY_VALUE and typing.get_origin(hint) is dict:  # its schema is only filled in for the whole file
        words = "mapping"
    return name, words, _default(field), field.doc + more


def _default(field: Field) -> str:
    if field.required:
        return "required"
    return "" if field.default in (None, "", [], {}) else f"`{spelled(field.default)}`"
