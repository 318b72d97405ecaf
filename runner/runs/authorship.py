"""Follows an approval's candidate back through a run's stored steps, to the agent that wrote it."""

import contextlib
import re
from typing import NamedTuple

from runner.content.json_text import read_json
from runner.content.values import Value
from runner.kinds.fields import Schema
from runner.language.mounts import mounted
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.nodes.agent.spec import Agent
from runner.records.steps import Step


class Written(NamedTuple):
    node: str
    schema: Schema
    value: Value
    """The candidate, in the type that the agent gave it."""


def written_to_schema(repo: Repo, workflow: str, steps: list[Step], key: str, candidate: Value) -> Written | None:
    """`key` is the approval's. None if its writer has no `output_schema`, or a later node made something else of it."""
    trail = _Trail(repo, repo.workflow(workflow), [step for step in steps if step.shown])
    step, value, is_element = trail.feeder(key), candidate, False
    while step:
        node = trail.workflow(step.key).nodes[_name(step.key)]
        if isinstance(node, Agent):
            schema = _of_element(node.output_schema, step.value) if is_element else node.output_schema
            return None if schema is None else Written(step.node, schema, value)
        if trail.workflow(step.key).is_body and not node.ins and not node.texts("template"):
            step, is_element = trail.feeder(step.scope.removesuffix("/")), True
            continue
        splits = node.splits_value and not node.has_body
        is_element = is_element or splits
        # A guard or an earlier approver may change what it passes on, but not its shape.
        if splits or any((port.name, port.type) == (step.port, "same") for port in node.out_ports()):
            step = trail.feeder(step.key)
        else:
            step, value = trail.copied_by(step)
    return None


class _Trail:
    """Each answer is a step before the last one given, so a walk ends even in a loop."""

    def __init__(self, repo: Repo, top: Workflow, steps: list[Step]) -> None:
        self._repo, self._top, self._earlier = repo, top, steps

    def workflow(self, key: str) -> Workflow:
        workflow = self._top
        for mount in key.split("/")[:-1]:
            workflow = mounted(self._repo, workflow, _name(mount))
        return workflow

    def feeder(self, key: str) -> Step | None:
        """The step whose value came to this one's `in`."""
        sources = {_without_lap(key, edge.source) for edge in self.workflow(key).graph.feeds(_name(key))}
        while self._earlier:
            if _without_lap((step := self._earlier.pop()).key) in sources:
                return step
        return None

    def copied_by(self, copy: Step) -> tuple[Step | None, Value]:
        """The latest step that could have given this one its value and has the same, with that value."""
        sources, key = set(), copy.key
        while key:  # outwards, since a mount's inputs come from the workflow around it
            sources |= {_without_lap(key, name) for name in self.workflow(key).graph.upstream(_name(key))}
            key = key.rpartition("/")[0]
        while self._earlier:
            step = self._earlier.pop()
            if _without_lap(step.key) in sources or (_is_inside(step, copy) and step.kind == "output"):
                for value in [task for _, task in step.tasks] or [step.value]:
                    if _is_copy(copy.value, value):
                        return step, value
        return None, None


def _name(key: str) -> str:
    """A step's key is its mounts' and its own, as in `mount@0#2/node@1`."""
    return key.rpartition("/")[2].partition("@")[0]


def _without_lap(key: str, name: str = "") -> tuple[str, str]:
    return key.rpartition("/")[0], name or _name(key)


def _is_inside(step: Step, mount: Step) -> bool:
    """Directly. The scope of a map's body has its task's number."""
    return bool(re.fullmatch(rf"{re.escape(mount.key)}(#\d+)?/", step.scope))


def _is_copy(copy: Value, original: Value) -> bool:
    if isinstance(copy, str) and not isinstance(original, str):
        with contextlib.suppress(ValueError):
            copy = read_json(copy)
    return bool(copy == original)


def _of_element(schema: Schema | None, whole: Value) -> Schema | None:
    """As a map splits a value: a list into its elements, and an object not at all."""
    if schema is None or isinstance(whole, dict):
        return schema
    if not isinstance(whole, list) or not isinstance(schema.get("items"), dict):
        return None
    return {**{name: schema[name] for name in ("$defs", "definitions") if name in schema}, **schema["items"]}
