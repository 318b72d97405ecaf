"""Inputs as a person types them, on the command line or in a form."""

from collections.abc import Iterable, Mapping

from runner.content.json_text import read_json
from runner.content.values import Value
from runner.core.errors import Refused
from runner.kinds.fields import Schema
from runner.language.validation import check_value


def with_pairs(given: Mapping[str, Value], pairs: Iterable[str], schemas: Mapping[str, Schema]) -> dict[str, Value]:
    """Adds each `--input K=V`. Raises Refused."""
    inputs = dict(given)
    for pair in pairs:
        key, equals, written = pair.partition("=")
        if not equals:
            raise Refused(f"--input {pair!r} has no value.", "Write --input NAME=VALUE.")
        if key in inputs:
            raise Refused(f"The input {key!r} is given twice.")
        inputs[key] = typed(written, schemas.get(key, {}))
    return inputs


def typed(written: str, schema: Schema) -> Value:
    """Text if the input takes text, else JSON."""
    if schema.get("type") == "string" or not check_value(schema, written, ""):
        return written
    try:
        return read_json(written)
    except ValueError:
        return written
