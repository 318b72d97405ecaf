"""How many tasks a fan-out can make, given the limits upstream of it."""

import math
import re
from collections.abc import Mapping
from typing import Any

from runner.base.values import Value
from runner.kinds.fields import is_template
from runner.kinds.nodes.agent import Agent
from runner.kinds.nodes.approval import Approval
from runner.kinds.nodes.fetch import Fetch
from runner.kinds.nodes.map import Map
from runner.kinds.nodes.rank import Rank
from runner.kinds.nodes.supervisor import Supervisor
from runner.kinds.sources import SOURCES
from runner.spec.workflow import Workflow

_ONE_INPUT = re.compile(r"\s*\{\{\s*inputs\.(\w+)\s*\}\}\s*")


def most_tasks(workflow: Workflow, name: str, inputs: Mapping[str, Value]) -> int:
    graph, fan_out = workflow.graph, workflow.nodes[name]
    assert isinstance(fan_out, Map | Supervisor)
    most: float = fan_out.max_tasks
    edge = graph.feeds(name)[0] if isinstance(fan_out, Map) else None
    while edge:
        node = workflow.nodes[edge.source]
        if isinstance(node, Fetch):
            most = min(most, _most_items(workflow, node, inputs) if edge.source_port == "out" else 1)
        elif isinstance(node, Agent) and (node.output_schema or {}).get("type") == "array":
            most = min(most, (node.output_schema or {}).get("maxItems", math.inf))
        before = None if isinstance(node, Approval) else graph.passed_on(edge)  # an approver's edit can add to a list
        if isinstance(node, Rank):
            most, before = min(most, _highest(workflow, node.top, inputs)), graph.feeds(edge.source)[0]
        if before and isinstance(earlier := workflow.nodes[before.target], Map):
            if graph.carries(before) != "items":
                break  # the join wrote Markdown, whose lines nothing limits
            most = min(most, earlier.max_tasks)
        edge = before
    return int(most)


def _given(workflow: Workflow, template: str, inputs: Mapping[str, Value]) -> tuple[Value, dict[str, Any]]:
    """The input that a field is exactly, if its value is known, and its schema."""
    name = match[1] if (match := _ONE_INPUT.fullmatch(template)) else ""
    return inputs.get(name), workflow.inputs.get(name, {})


def _highest(workflow: Workflow, count: int | str | None, inputs: Mapping[str, Value]) -> float:
    if not isinstance(count, str):
        return count or math.inf
    value, schema = _given(workflow, count, inputs)
    return float(max(1, value if isinstance(value, int) else schema.get("maximum", math.inf)))


def _most_items(workflow: Workflow, fetch: Fetch, inputs: Mapping[str, Value]) -> float:
    def addresses(written: Any) -> float:
        if not is_template(written) or not written.strip().startswith("{{") or not written.strip().endswith("}}"):
            return 1
        value, schema = _given(workflow, written, inputs)
        if value is not None:
            return len(value) if isinstance(value, list) else 1
        return 1 if schema.get("type") == "string" else schema.get("maxItems", math.inf)

    if isinstance(fetch.sources, str):
        known = _given(workflow, fetch.sources, inputs)[0]
        plain = isinstance(known, list) and all(isinstance(one, dict) and _is_single(one) for one in known)
        count = len(known) if plain else math.inf
    else:
        count = sum(math.inf if source.many else addresses(getattr(source, source.key)) for source in fetch.sources)
    return _highest(workflow, fetch.limit, inputs) * count if count else 0


def _is_single(source: dict[str, Any]) -> bool:
    return not any(isinstance(source.get(key), list) or (kind.many and key in source) for key, kind in SOURCES.items())
