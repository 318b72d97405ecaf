"""jsonschema's verdict, for data that the quick check did not pass."""

import functools
import json
import re
from collections.abc import Iterator
from typing import Any

import jsonschema
from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import UnknownType
from referencing import Registry
from referencing.exceptions import Unresolvable

from runner.content.values import shorten
from runner.kinds.fields import KeyPath, Schema
from runner.language.quick_check import own_kind, surely_fits_ours
from runner.language.schema_errors import explain_all
from runner.language.validation import Problem


def against_ours(schema: Schema, data: Any) -> list[Problem]:
    return explain_all(_OwnValidator(schema).iter_errors(data), "The file")


def against_theirs(schema: Schema, value: Any, subject: str) -> list[Problem]:
    """The empty registry keeps `$ref` off the network."""
    try:
        errors = list(Draft202012Validator(schema, registry=Registry()).iter_errors(value))
    except (Unresolvable, RecursionError):
        return [Problem((), f"{subject} cannot be checked: a $ref in its schema leads nowhere.")]
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, re.error, UnknownType) as error:
        # A $ref can lead to a part that is no schema, and no metaschema sees that.
        return [Problem((), f"{subject} cannot be checked, as its schema is unusable: {shorten(str(error), 100)}.")]
    return explain_all(iter(errors), subject)


def _only_own_kind(validator: Any, branches: list[Schema], instance: Any, schema: Schema) -> Iterator[ValidationError]:
    if not surely_fits_ours({}, branch := own_kind(branches, instance, schema), instance):
        yield from validator.descend(instance, branch)


def _doubtful_properties(
    validator: Any, properties: Schema, instance: Any, schema: Schema
) -> Iterator[ValidationError]:
    """One mistake in a large file must not put all the rest through the slow check."""
    for key in instance if isinstance(instance, dict) else ():
        if key in properties and not surely_fits_ours({}, properties[key], instance[key]):
            yield from validator.descend(instance[key], properties[key], key, key)


def _is_json_schema(validator: Any, format: str, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    if format == "json-schema" and isinstance(instance, dict):
        for at, message in _schema_faults(json.dumps(instance)):
            yield ValidationError(message, path=at)


@functools.lru_cache(1024)
def _schema_faults(text: str) -> list[tuple[KeyPath, str]]:
    try:
        Draft202012Validator.check_schema(json.loads(text))
    except jsonschema.SchemaError as error:
        deepest = jsonschema.exceptions.best_match(error.context) if error.context else error
        return [(tuple(error.absolute_path), f"is not valid JSON Schema: {deepest.message}")]
    except (OverflowError, RecursionError) as error:
        return [((), f"has a pattern that does not compile: {error}")]
    if re.search(r'"\$(dynamicR|r)ef": "(?!#)', text):
        return [((), "may only refer to parts of itself, with a $ref that starts with #")]
    return []


_OwnValidator: Any = jsonschema.validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator, {"allOf": _only_own_kind, "format": _is_json_schema, "properties": _doubtful_properties}
)
