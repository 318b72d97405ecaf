"""Everything that users' files and programs can rely on, a line each. See docs/explanation/compatibility.md."""

import dataclasses
import inspect
import re
import tempfile
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import yaml

import runner
from runner import plugins
from runner.cli import cronograph
from runner.core.errors import ErrorKind
from runner.kinds.builtin import BUILTIN
from runner.kinds.registry import Registry
from runner.kinds.variants import with_kinds
from runner.language.schemas import FILES
from runner.language.template_names import RUN_FIELDS
from runner.language.templates import ENVIRONMENT
from runner.ledger.state import State
from runner.outbox.alerts import Kind as AlertKind
from runner.runs.python_api import LoadedWorkflow
from runner.web.server import create_app
from runner.web.site import Backend

ROOT = Path(__file__).parent.parent


def surface() -> set[str]:
    parts = (_commands(cronograph, "cronograph"), _routes(), _files(), _python(), _names(), _integrations())
    return {line for part in parts for line in part}


def _commands(command: click.Command, name: str) -> Iterator[str]:
    yield f"command {name}"
    arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
    for parameter in command.params:
        for flag in [f"argument-{arguments.index(parameter) + 1}"] if parameter in arguments else parameter.opts:
            yield f"command {name} {flag}"
            if not parameter.required:
                yield f"command {name} {flag} is optional"
            yield from (f"command {name} {flag} {choice}" for choice in getattr(parameter.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for inner in command.list_commands(context):
            found = command.get_command(context, inner)
            assert found
            yield from _commands(found, f"{name} {inner}")


def _routes() -> Iterator[str]:
    from fastapi.routing import iter_route_contexts

    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Backend(State(Path(folder), Path(folder)), lambda: None, list, lambda: None))
    for route in iter_route_contexts(app.routes):
        yield from (f"route {method} {route.path}" for method in route.methods or ())
    document = app.openapi()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            queried = (one["name"] for one in operation.get("parameters", ()) if one["in"] == "query")
            yield from (f"route {method.upper()} {path} ?{name}" for name in queried)
    for name in ("Decision", "Problem", "RunRecord"):
        yield from _fields(document["components"]["schemas"][name], f"json {name}", document)


def _files() -> Iterator[str]:
    for name, kind in FILES.items():
        schema = with_kinds(kind.schema(), Registry())
        yield from _fields(schema, f"file {name}", schema)


def _fields(schema: Any, at: str, root: dict[str, Any]) -> Iterator[str]:
    if not isinstance(schema, dict):
        return
    if "$ref" in schema and schema["$ref"] != "#/properties/nodes":  # a map's body holds what is listed already
        target = root
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        yield from _fields(target, at, root)
    if kind := schema.get("properties", {}).get("type", {}).get("const"):
        at += f"({kind})"
    yield from (f"{at} may be {choice}" for choice in schema.get("enum", ()))
    for name, inner in schema.get("properties", {}).items():
        default = f" defaults to {inner['default']}" if isinstance(inner, dict) and "default" in inner else ""
        yield f"{at}.{name}"
        if at.startswith("file") and name not in schema.get("required", ()):
            yield f"{at}.{name}{default or ' is optional'}"
        yield from _fields(inner, f"{at}.{name}", root)
    yield from _fields(schema.get("additionalProperties"), f"{at}.*", root)
    yield from _fields(schema.get("items"), f"{at}[]", root)
    for variant in (schema.get("then"), schema.get("else"), *schema.get("allOf", ()), *schema.get("anyOf", ())):
        yield from _fields(variant, at, root)


def _python() -> Iterator[str]:
    yield from (f"python runner.{name}" for name in runner.__all__)
    yield from (f"python runner.plugins.{name}" for name in plugins.__all__)
    yield from (f"entry points cronograph.{group}" for group in BUILTIN)
    yield from (f"python runner.load_workflow({name})" for name in inspect.signature(runner.load_workflow).parameters)
    for label, kind in (("workflow", LoadedWorkflow), ("RunRecord", runner.RunRecord)):
        methods = {name: member for name, member in vars(kind).items() if not name.startswith("_")}
        for name, member in methods.items():
            yield f"python {label}.{name}"
            taken = list(inspect.signature(member).parameters)[1:] if inspect.isfunction(member) else []
            yield from (f"python {label}.{name}({parameter})" for parameter in taken)
    yield from (f"python RunRecord.{field.name}" for field in dataclasses.fields(runner.RunRecord))


def _names() -> Iterator[str]:
    from jinja2.filters import FILTERS

    yield from (f"rule {rule}" for rule in BUILTIN["rules"])
    yield from (f"error {kind}" for kind in typing.get_args(ErrorKind))
    yield from (f"alert {kind}" for kind in typing.get_args(AlertKind))
    yield from (f"template run.{name}" for name in RUN_FIELDS)
    yield from (f"template filter {name}" for name in ENVIRONMENT.filters.keys() - FILTERS.keys())
    source = "".join(path.read_text("utf-8") for path in (ROOT / "runner").rglob("*.py"))
    yield from (f"variable {name}" for name in re.findall(r'"(CRONOGRAPH_[A-Z_]+)"', source))


def _integrations() -> Iterator[str]:
    action, hooks = (yaml.safe_load((ROOT / name).read_bytes()) for name in ("action.yml", ".pre-commit-hooks.yaml"))
    yield from (f"action {side} {name}" for side in ("inputs", "outputs") for name in action[side])
    yield from (f"hook {hook['id']}" for hook in hooks)
