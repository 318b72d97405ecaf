"""Checks data against a JSON Schema."""

import functools
from dataclasses import dataclass
from typing import Any

from runner.kinds.fields import Declared, KeyPath, Schema
from runner.spec.quick_check import surely_fits, surely_fits_ours


@dataclass(frozen=True)
class Problem:
    """Something wrong at a key path. The linter looks up its line."""

    at: KeyPath
    message: str
    hint: str = ""
    on_key: bool = False


@functools.cache
def _schema(declared: type[Declared]) -> Schema:
    return declared.schema()


def check_declared(declared: type[Declared], data: Any) -> list[Problem]:
    """Against one of our own schemas."""
    schema = _schema(declared)  # type: ignore[arg-type]
    if surely_fits_ours(schema, schema, data):
        return []
    from runner.spec.full_check import against_ours

    return against_ours(schema, data)


def check_value(schema: Schema, value: Any, subject: str) -> list[Problem]:
    """Against a user's schema."""
    if surely_fits(schema, value):
        return []
    from runner.spec.full_check import against_theirs

    return against_theirs(schema, value, subject)
