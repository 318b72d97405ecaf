"""The page for the JSON that Cronograph gives to programs."""

import dataclasses
import json
import types
import typing
from collections.abc import Iterator
from typing import Any

from runner.content import items
from runner.core import errors
from runner.evals import report
from runner.outbox import alerts, enqueue
from runner.plan.formats import json as plan_json
from runner.records import run
from runner.records.messages import Transcript
from runner.runs import streaming
from runner.testing import results
from scripts.reference.docstrings import below_summary, of_attributes, of_constants, terms
from scripts.reference.markdown import anchor, code, fenced, listed, page, table

_PLAIN = {str: "text", int: "integer", float: "number", bool: "boolean", types.NoneType: "null"}
_ALERT = alerts.Alert(
    kind="failure",
    about="",
    title="daily failed",
    lines=("The model did not reply.",),
    schedule="daily",
    run="3f9a1c2b",
)


def write() -> str:
    alert = _ALERT.message()["payload"] | {"time": "2027-01-04T06:00:00Z"}
    blocks = [
        "## Run record",
        "`cronograph runs show --json`, the API and the Python interface all give this object for a run. "
        "Times are in UTC, written as `2027-01-04T06:00:00Z`.",
        *_shape(run.RunRecord),
        "## Statuses",
        _terms("Status", of_constants(run)["Status"]),
        "## Kinds of error",
        _terms("Kind", of_constants(errors)["ErrorKind"]),
        "## Prompts and replies",
        "`cronograph runs show --messages --json` adds these fields to the run record.",
        *_shape(Transcript),
        "## Items",
        below_summary(items),
        _terms("Field", of_constants(items)["Item"]),
        "## Webhook body",
        f"A [`webhook`](targets.md#webhook) target is sent the run record without {code(enqueue.NOT_FOR_WEBHOOKS)}.",
        of_constants(enqueue)["NOT_FOR_WEBHOOKS"],
        "## Alerts",
        _terms("Kind", of_constants(alerts)["Kind"]),
        "## Alert body",
        below_summary(alerts.Alert.message),
        fenced("json", json.dumps(alert, indent=2)),
        "## Stream events",
        "`cronograph run --stream --json` prints one of these on each line. Its `event` field has its name.",
        _terms("Event", of_constants(streaming)["Event"]),
        "## Plan",
        below_summary(plan_json),
        "## Test and eval results",
        below_summary(results),
        below_summary(report),
    ]
    return page("Records", "the declarations of the records", blocks)


def _terms(head: str, text: str) -> str:
    return table((head, "Meaning"), ((f"`{name}`", meaning) for name, meaning in terms(text).items()))


def shapes(kind: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """A record and each one inside it, with the field that holds it."""
    if dataclasses.is_dataclass(kind):
        yield path, kind
        for name, hint in typing.get_type_hints(kind).items():
            yield from shapes(hint, f"{path}.{name}".lstrip("."))
    for argument in typing.get_args(kind):
        yield from shapes(argument, path)


def _shape(record: type) -> Iterator[str]:
    paths = {kind: path for path, kind in shapes(record)}
    for kind, path in paths.items():
        meanings, hints = of_attributes(kind), typing.get_type_hints(kind)
        rows = ((f"`{name}`", _in_words(hint, paths), meanings.get(name, "")) for name, hint in hints.items())
        yield from (path and f"### `{path}`", table(("Field", "Type", "Meaning"), rows))


def _in_words(hint: Any, paths: dict[type, str]) -> str:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint in paths:
        return f"[object]({anchor(paths[hint])})"
    if origin is typing.Literal:
        return "text"
    if origin in (types.UnionType, typing.Union):
        forms = [_in_words(one, paths) for one in arguments]
        return listed(forms, "or") if len(forms) == 2 and Any not in arguments else "any value"
    if origin is list:
        return f"list of {_in_words(arguments[0], paths)}".replace("object", "objects").replace("integer", "integers")
    return "object" if origin is dict else _PLAIN.get(hint, "any value")
