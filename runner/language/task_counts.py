"""How many tasks a fan-out can make, given the limits upstream of it."""

import math
import re
from collections.abc import Mapping

from runner.content.values import Value
from runner.kinds.fields import Schema
from runner.language.edges import Edge
from runner.language.workflow import Workflow

_ONE_INPUT = re.compile(r"\s*\{\{\s*inputs\.(\w+)\s*\}\}\s*")


def most_tasks(workflow: Workflow, name: str, inputs: Mapping[str, Value]) -> int:
    fan_out = workflow.nodes[name]
    coming = most_items(workflow, workflow.graph.feeds(name)[0], inputs) if fan_out.splits_value else math.inf
    return int(min(fan_out.most_tasks(), coming))


def most_items(workflow: Workflow, edge: Edge | None, inputs: Mapping[str, Value]) -> float:
    """The longest list that an edge can carry."""

    def given(template: str) -> tuple[Value, Schema]:
        name = match[1] if (match := _ONE_INPUT.fullmatch(template)) else ""
        return inputs.get(name), workflow.inputs.get(name, {})

    graph, most = workflow.graph, math.inf
    while edge:
        node = workflow.nodes[edge.source]
        most = min(most, node.most_items(edge.source_port, given))
        if node.waits_for_person:
            break  # an edit can add to a list
        edge = graph.feeds(edge.source)[0] if node.keeps_items else graph.passed_on(edge)
        if edge and (tasks := workflow.nodes[edge.target].most_tasks()):
            if graph.carries(edge) != "items":
                break  # the join wrote Markdown, whose lines nothing limits
            most = min(most, tasks)
    return most
