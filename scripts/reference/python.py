"""The page of public Python names."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from typing import Any

import runner
from runner import plugins
from runner.kinds import fields
from runner.runs.python_api import LoadedWorkflow
from scripts.reference.docstrings import below_summary, of_attributes, of_constants, own
from scripts.reference.markdown import fenced, page, table


def description(name: str, subject: Any) -> str:
    return of_constants(fields).get(name, "") if isinstance(subject, fields.Type) else own(subject)


def write() -> str:
    blocks = ["## `runner`", own(runner)]
    for name in sorted(runner.__all__, key=str.islower, reverse=True):
        blocks += _entry(name, getattr(runner, name))
        for member, subject in vars(LoadedWorkflow).items() if name == "load_workflow" else ():
            blocks += [] if member.startswith("_") else _entry(f"workflow.{member}", subject)
    blocks += ["## `runner.plugins`", below_summary(plugins)]
    blocks += [block for name in plugins.__all__ for block in _entry(name, getattr(plugins, name))]
    return page("Python", "the docstrings of the public names", blocks)


def _entry(name: str, subject: Any) -> Iterator[str]:
    yield f"### `{name}`"
    is_class = isinstance(subject, type) and not issubclass(subject, fields.Declared)
    is_data = is_class and (dataclasses.is_dataclass(subject) or issubclass(subject, tuple))
    if subject is runner.RunRecord:
        yield f"{own(subject)} Its attributes are [the fields of the run record](records.md#run-record)."
        return
    if inspect.isfunction(subject) or is_data or (is_class and "__init__" in vars(subject)):
        yield fenced("python", name + _signature(subject, is_data and not issubclass(subject, tuple)))
    yield description(name, subject)
    if is_class and issubclass(subject, tuple):
        yield table(("Attribute", "Meaning"), ((f"`{key}`", text) for key, text in of_attributes(subject).items()))


def _signature(subject: Any, only_described: bool) -> str:
    """Names and defaults. The annotations name private types, and a dataclass's other fields are private too."""
    signature = inspect.signature(subject)
    bare = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"]
    if only_described:
        bare = [one for one in bare if one.default is one.empty or f"`{one.name}`" in own(subject)]
    return re.sub(r"=<.*?>(?=[,)])", "=...", str(inspect.Signature(bare))).replace("'", '"')
