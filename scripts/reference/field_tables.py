"""A declaration's fields as a table, with a section for each mapping inside it."""

import typing
from collections.abc import Iterator
from typing import Any

from runner.kinds.fields import Declared, Field
from runner.kinds.variants import Kind
from scripts.reference import docstrings
from scripts.reference.field_types import in_words, spelled
from scripts.reference.markdown import anchor, code, table

NOTATION = (
    "A duration is written as `90s`, `15m`, `6h` or `2d`. A field marked † takes a [template](templates.md). "
    "A field is optional unless its default says that it is required."
)


class FieldTables:
    """For one page. A mapping that several fields take is described once."""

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
            new = [one for one in inner if one not in self._headings]
            self._headings |= dict.fromkeys(new, heading)
            sections += [(heading, new)] if new else []
            rows.append(_row(field, self._headings[inner[0]] if inner else None))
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

    def _section(self, declared: type[Declared], level: int, heading: str) -> list[str]:
        for other, its_heading in self._headings.items():
            if other is not declared and issubclass(other, declared) and its_heading != heading:
                extra = code(key for key in other.fields() if key not in declared.fields())
                return [f"It has the fields of [`{its_heading}`]({anchor(its_heading)}), except {extra}."]
        return [docstrings.own(declared), *self.of(declared, level, heading)]


def _nested(hint: Any) -> Iterator[type[Declared]]:
    """Kinds have pages of their own."""
    if isinstance(hint, type) and issubclass(hint, Declared) and not issubclass(hint, Kind):
        yield hint
    for argument in typing.get_args(hint):
        yield from _nested(argument)


def _row(field: Field, heading: str | None) -> tuple[str, ...]:
    name = f"`{field.key}`" + "&nbsp;†" * ("template" in field.roles)
    more = f" See [`{heading}`]({anchor(heading)})." if heading else ""
    return name, in_words(field.type.schema), _default(field), field.doc + more


def _default(field: Field) -> str:
    if field.required:
        return "required"
    return "" if field.default in (None, "", [], {}) else f"`{spelled(field.default)}`"
