"""Checks data against a JSON Schema."""

from dataclasses import dataclass
from typing import Any, Literal

from runner.kinds.fields import Declared, KeyPath, Schema
from runner.kinds.registry import Registry
from runner.kinds.variants import with_kinds
from runner.language.quick_check import surely_fits, surely_fits_ours


@dataclass(frozen=True)
class Problem:
    """A mistake in a file. `at` is the path of keys that leads to it, and `hint` says how to mend it.

    A lint rule is a module whose `check(file, context)` yields one for each mistake in `file.data`. It is given every
    workflow, every schedule and the settings. Set `STAGE = "warning"` in the module, unless it finds errors.
    """

    at: KeyPath
    message: str
    hint: str = ""
    on_key: bool = False
    severity: Literal["error", "warning"] | None = None
    """If not that of its rule."""


_schemas: dict[tuple[type[Declared], tuple[str, ...]], Schema] = {}


def schema_of(declared: type[Declared], registry: Registry) -> Schema:
    if (key := (declared, registry.plugins)) not in _schemas:
        _schemas[key] = with_kinds(declared.schema(), registry)
    return _schemas[key]


def check_declared(declared: type[Declared], data: Any, registry: Registry) -> list[Problem]:
    """Against one of our own schemas."""
    schema = schema_of(declared, registry)
    if surely_fits_ours(schema, schema, data):
        return []
    from runner.language.full_check import against_ours

    return against_ours(schema, data)


def check_value(schema: Schema, value: Any, subject: str) -> list[Problem]:
    """Against a user's schema."""
    if surely_fits(schema, value):
        return []
    from runner.language.full_check import against_theirs

    return against_theirs(schema, value, subject)
