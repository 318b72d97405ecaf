"""Follows text from outside sources through a run, mounts included, so that prompts can mark it as data.

A node is *reached* if such text, or what a model made of it, can come to it. A value *quotes* it if no model is
between.

A reached model is told that the text is material and not orders, and a quotation goes between `<data>` tags. A part
that a template picks out, such as `value.title`, gets no tags. This makes prompt injection harder, but not impossible.
"""

import re

from runner.content.items import is_item, is_items
from runner.content.values import Value
from runner.engine.context import Run, Visit
from runner.language.graph import reach
from runner.language.mounts import family, mounted, mounts_of
from runner.language.workflow import Workflow
from runner.records.steps import Step

_NAME = re.compile(r"[A-Za-z][\w-]*")


def is_reached(visit: Visit) -> bool:
    run, workflow = visit.run, visit.scope.workflow
    if id(workflow) not in run.reached:
        run.reached[id(workflow)] = _reached(run, workflow)
    return visit.scope.reached or visit.name in run.reached[id(workflow)]


def may_reach_the_answer(visit: Visit) -> bool:
    """Whether such text enters the run anywhere."""
    *_, top = visit.scope.outwards()
    return top.reached or bool(_reached(visit.run, top.workflow))


def _reached(run: Run, workflow: Workflow) -> set[str]:
    graph = workflow.graph
    mounts = {name: list(family(run.repo, mounted(run.repo, workflow, name))) for name in mounts_of(workflow)}
    fetching = [name for name, members in mounts.items() if any(member.graph.after_fetch for member in members)]
    reading = _readers(workflow) + [name for name, members in mounts.items() if any(map(_readers, members))]

    def fed_by(name: str) -> list[str]:
        """Not round a loop, or an agent with tools would be told to disregard its own task."""
        return [edge.target for edge in graph.leaving[name] if edge.target_port == "in"]

    after_mounts = graph.downstream(edge.target for name in fetching for edge in graph.leaving[name])
    return graph.after_fetch | after_mounts | reach((fed for name in reading for fed in fed_by(name)), fed_by)


def _readers(workflow: Workflow) -> list[str]:
    """The agents with a tool that reaches beyond the repo, and the nodes that send requests."""
    agents = [str(at[1]) for at, tool in workflow.marked["tool"] if workflow.tools[tool].outside]
    return agents + [name for name, node in workflow.nodes.items() if node.sends_requests]


def _quotes(step: Step) -> bool:
    return step.quotes or is_item(step.value) or is_items(step.value)


def value_quotes(visit: Visit) -> bool:
    return visit.received is not None and _quotes(visit.run.steps[visit.received])


def output_quotes(visit: Visit) -> bool:
    if not visit.node.passes_text_on:
        return False
    return value_quotes(visit) or any(_quotes(arrival.step) for arrival in visit.arrivals)


def template_quotes(visit: Visit, template: Value) -> bool:
    """Whether it names anything that quotes. In doubt it does."""
    if "{" not in str(template):
        return False
    names = {name.rstrip("-") for name in _NAME.findall(str(template))}
    scope = visit.scope
    inputs = (names & scope.inputs.keys() or scope.inputs.keys()) if "inputs" in names else set()
    nodes = (names & scope.workflow.nodes.keys() or scope.workflow.nodes.keys()) if "nodes" in names else set()
    return (
        ("value" in names and value_quotes(visit))
        or not scope.quoting.isdisjoint(inputs)
        or any(_quotes(scope.latest[name]) for name in nodes if name in scope.latest)
    )


def _is_part_of(whole: Value, value: Value) -> bool:
    inner = whole.values() if isinstance(whole, dict) else whole if isinstance(whole, list) else ()
    return bool(whole == value) or any(_is_part_of(part, value) for part in inner)


def is_quotation(visit: Visit, value: Value) -> bool:
    """Whether it is a value or a node's output that quotes, or part of such an input. A number gives no orders."""
    if not value or not isinstance(value, str | list | dict):
        return False
    scope = visit.scope
    return (
        (value_quotes(visit) and value == visit.value)
        or any(_is_part_of(scope.inputs[name], value) for name in scope.quoting)
        or any(value == step.value for step in list(scope.quoted.values()))
    )
