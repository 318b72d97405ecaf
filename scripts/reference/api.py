"""The page for what the daemon serves and logs."""

import inspect
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts

from runner import tracing
from runner.daemon.log_events import EVENTS
from runner.ledger.state import State
from runner.web import api, metrics, problems, roles
from runner.web.server import create_app
from runner.web.site import Backend
from scripts.reference.docstrings import below_summary, own
from scripts.reference.field_types import in_words, spelled
from scripts.reference.log_events import Logged, logged
from scripts.reference.markdown import code, page, table


def built_app() -> FastAPI:
    with tempfile.TemporaryDirectory() as folder:
        return create_app(Backend(State(Path(folder), Path(folder)), lambda: None, list, lambda: None))


def routes(app: FastAPI) -> Iterator[tuple[str, str, str]]:
    """The method, path and description of each of our own."""
    for route in iter_route_contexts(app.routes):
        path, endpoint, methods = route.path, route.endpoint, route.methods
        if path and endpoint and methods and inspect.getfile(endpoint).startswith(str(Path(api.__file__).parent)):
            yield from ((method, path, own(endpoint)) for method in sorted(methods - {"HEAD"}))


def write() -> str:
    app = built_app()
    document = app.openapi()
    blocks, pages = [below_summary(api), "## Routes for programs"], []
    for method, path, description in routes(app):
        role, title = roles.NEEDED[f"{method} {path}"], f"`{method} {path.replace(':path', '')}`"
        if not path.startswith(problems.FOR_PROGRAMS):
            pages.append((title, "none" if role == roles.OPEN else f"`{role}`", description))
            continue
        access = "It needs no token." if role == roles.OPEN else f"It needs the role `{role}`."
        operation = document["paths"].get(path, {}).get(method.lower(), {})
        blocks += [f"### {title}", description, access, *_parameters(operation, document)]
    blocks += [
        "## Errors",
        below_summary(problems),
        "## Pages and forms",
        "These are for a browser.",
        table(("Route", "Role needed", "What it does"), pages),
        "## Metrics",
        below_summary(metrics),
        table(("Metric", "Type", "Labels", "Meaning"), map(_metric, metrics.METRICS)),
        "## Log events",
        "Each line that the daemon writes to standard error is a JSON object with `event`, `level` and `time`.",
        table(("Event", "Level", "Meaning", "Among its fields"), _events()),
        "## Traces",
        below_summary(tracing),
    ]
    return page("HTTP API, metrics and log", "the daemon's routes, metrics and log events", blocks)


def _parameters(operation: dict[str, Any], document: dict[str, Any]) -> Iterator[str]:
    heads = ("Type", "Default", "Meaning")
    query = {one["name"]: one["schema"] for one in operation.get("parameters", ()) if one["in"] == "query"}
    yield table(("Query parameter", *heads), map(_parameter, query.items()))
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
    for reference in (one["$ref"] for one in (body, *body.get("anyOf", ())) if "$ref" in one):
        fields = document["components"]["schemas"][reference.rpartition("/")[2]]["properties"]
        yield table(("Field of the JSON body", *heads), map(_parameter, fields.items()))


def _parameter(named: tuple[str, dict[str, Any]]) -> tuple[str, ...]:
    name, schema = named
    given = [one for one in schema.get("anyOf", [schema]) if one.get("type") != "null" and one.get("const") != ""]
    default = "" if schema.get("default") in (None, "", []) else f"`{spelled(schema['default'])}`"
    return f"`{name}`", in_words({"anyOf": given}), default, schema.get("description", "")


def _metric(name: str) -> tuple[str, ...]:
    metric = metrics.METRICS[name]
    full_name = metrics.family(name).name + "_total" * metric.is_counter
    return f"`{full_name}`", "counter" if metric.is_counter else "gauge", code(metric.labels), metric.meaning


def _events() -> Iterator[tuple[str, ...]]:
    calls = logged()
    for name, meaning in EVENTS.items():
        found = calls.get(name, Logged())
        yield f"`{name}`", " or ".join(sorted(found.levels)) or "any", meaning, code(sorted(found.fields))
