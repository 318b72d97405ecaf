"""What a workflow's tests and its eval share: a list of named cases, each with inputs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from runner.content.values import Value
from runner.kinds.fields import KeyPath
from runner.language.inputs import input_problems
from runner.language.validation import Problem
from runner.language.workflow import Workflow


def repeated_names(names: Sequence[str], at: KeyPath) -> Iterator[Problem]:
    first: dict[str, int] = {}
    for place, name in enumerate(names):
        if first.setdefault(name, place) != place:
            yield Problem((*at, place, "name"), f"Two cases are called {name!r}.", "Rename one.")


def wrong_inputs(workflow: Workflow, given: Mapping[str, Value], case: KeyPath) -> Iterator[Problem]:
    for problem in input_problems(workflow, given):
        yield replace(problem, at=(*case, "inputs", *problem.at))
