"""The most that one run of a workflow can call and cost. Re-asks count; retries are left to `worst_case`.

Loops are nested or apart, so each is costed from the inside out as its laps times its dearest
lap, and then stands in the graph around it as one node whose ports are its exits.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from runner.content.values import Value
from runner.core.errors import Refused
from runner.kinds.fields import Schema
from runner.kinds.limits import Budget
from runner.kinds.node import ModelCalls, Node
from runner.language import prices
from runner.language.edges import Edge
from runner.language.mounts import mounts_of
from runner.language.settings import Settings
from runner.language.workflow import Workflow

_ONE_INPUT = re.compile(r"\s*\{\{\s*inputs\.(\w+)\s*\}\}\s*")
_MOST_TIMES = 10**100  # counts stop here, which no run reaches, so that absurd nestings still give numbers


@dataclass(frozen=True)
class Ceiling:
    calls: int = 0
    usd: float = 0.0
    """Infinite if a model has no known price."""

    def __add__(self, other: "Ceiling") -> "Ceiling":
        return Ceiling(self.calls + other.calls, self.usd + other.usd)

    def __mul__(self, times: int) -> "Ceiling":
        return Ceiling(min(self.calls * times, _MOST_TIMES), self.usd * min(times, _MOST_TIMES) if times else 0.0)

    def within(self, budget: Budget) -> "Ceiling":
        return Ceiling(self.calls, min([self.usd, *budget.amounts().values()]))


def _dearest(options: Iterable[Ceiling]) -> Ceiling:
    listed = [Ceiling(), *options]
    return Ceiling(max(option.calls for option in listed), max(option.usd for option in listed))


class Ceilings:
    def __init__(self, settings: Settings, mounted: Callable[[Workflow, str], Workflow | None]) -> None:
        """`mounted` gives what a mount runs, or None if that is broken, which makes the cost unknown."""
        self._settings, self._mounted = settings, mounted
        self._known: dict[int, tuple[Workflow, Ceiling]] = {}

    def of(self, workflow: Workflow, inputs: Mapping[str, Value] | None = None) -> Ceiling:
        """Within the workflow's own budget. Known `inputs` can lower it; without them it holds for any."""
        if inputs is not None:
            return self._compute(workflow, inputs)
        pending = [workflow]  # the innermost mounts first, since a chain of them can be deeper than the stack
        while pending:
            if id(member := pending[-1]) in self._known:
                pending.pop()
            elif inner := [child for child in self._children(member) if id(child) not in self._known]:
                pending += inner
            else:
                self._known[id(member)] = (member, self._compute(member, {}))
        return self._known[id(workflow)][1]

    def _children(self, workflow: Workflow) -> list[Workflow]:
        return [child for name in mounts_of(workflow) if (child := self._mounted(workflow, name))]

    def _compute(self, workflow: Workflow, inputs: Mapping[str, Value]) -> Ceiling:
        graph = workflow.graph
        costs = {name: self._visit(workflow, name) for name in workflow.nodes}
        for name, node in workflow.nodes.items():
            if most := node.most_items_called_for():
                costs[name] *= int(min(most, _most_items(workflow, graph.feeds(name)[0], inputs)))
            if node.has_body:
                costs[name] *= int(min(node.most_runs(), _most_items(workflow, graph.feeds(name)[0], inputs)))
            if node.most_tasks():
                workers = graph.workers(name)
                tasks = _dearest(costs[worker] for worker in workers) * _most_tasks(workflow, name, inputs)
                costs |= dict.fromkeys(workers, Ceiling()) | dict.fromkeys(workers[:1], tasks)
        return self._capped(_with_loops(workflow, costs), workflow.budget)

    def _capped(self, ceiling: Ceiling, budget: Budget) -> Ceiling:
        return ceiling.within(budget)

    def _visit(self, workflow: Workflow, name: str) -> Ceiling:
        node = workflow.nodes[name]
        if node.is_mount:
            child = self._mounted(workflow, name)
            return self.of(child) if child else Ceiling(0, math.inf)
        return sum((self._call(workflow, calls) * calls.most for calls in node.model_calls()), Ceiling())

    def _call(self, workflow: Workflow, calls: ModelCalls) -> Ceiling:
        try:
            model = self._settings.model(calls.model or workflow.model)
            usd = prices.highest_cost(model, calls.max_input_tokens, calls.max_tokens)
        except Refused:
            usd = None
        return Ceiling(1, math.inf if usd is None else usd)


def _with_loops(workflow: Workflow, costs: dict[str, Ceiling]) -> Ceiling:
    stands_for = {name: name for name in workflow.nodes}
    once: dict[str, Ceiling] = {}
    costed: list[tuple[_LoopGroup, int]] = []
    for group in _loop_groups(workflow):
        head, node = group.head, workflow.nodes[group.head]
        if own := node.most_laps():
            laps = own[0]
        else:
            # A sender inside an inner loop can have its counter reset on each lap of that loop.
            inner = [count for other, count in costed if not group.senders.isdisjoint(other.body)]
            laps = 1
            for factor in (*inner, *(_attempts(workflow, sender) for sender in group.senders)):
                laps = min(laps * factor, _MOST_TIMES)
        # A router that failed has no choice to repeat, so it asks again on the next lap.
        if head not in once and node.asks_once and (own or node.on_error != "route"):
            once[head], costs[head] = costs[head], Ceiling()
        costs[head] = _one_pass(workflow, group.body, stands_for, costs) * laps
        if group.outermost:
            costs[head] += once.get(head, Ceiling())
        stands_for |= dict.fromkeys(group.body, head)
        costed.append((group, laps))
    return _one_pass(workflow, set(workflow.nodes), stands_for, costs)


@dataclass
class _LoopGroup:
    """Loops of one head that count their laps together. It holds that head's smaller groups."""

    head: str
    body: set[str]
    senders: set[str]
    outermost: bool = True


def _loop_groups(workflow: Workflow) -> list[_LoopGroup]:
    """Each after all that it holds."""
    by_head: dict[str, list[_LoopGroup]] = defaultdict(list)
    for loop in sorted(workflow.graph.loops, key=lambda loop: len(loop.body)):
        head, sender = loop.edge.target, loop.edge.source
        groups = by_head[head]
        if groups and (sender in groups[-1].body or loop.edge.target_port == "next"):
            groups[-1].body |= loop.body
            groups[-1].senders.add(sender)
        else:
            for group in groups[-1:]:
                group.outermost = False
            groups.append(_LoopGroup(head, set(loop.body).union(*(group.body for group in groups[-1:])), {sender}))
    return sorted((group for groups in by_head.values() for group in groups), key=lambda group: len(group.body))


def _attempts(workflow: Workflow, name: str) -> int:
    laps = workflow.nodes[name].most_laps()
    assert laps
    return laps[0]


def _one_pass(workflow: Workflow, region: set[str], stands_for: dict[str, str], costs: dict[str, Ceiling]) -> Ceiling:
    """Each node is charged to the last node that every path to it passes, under each port there that leads to it."""
    graph, root = workflow.graph, ""
    order = [name for name in graph.order if name in region and stands_for[name] == name]
    parent: dict[str, str] = {}
    ports: dict[str, set[tuple[str, str]]] = {}
    place = {root: -1} | {name: number for number, name in enumerate(order)}

    def arrival(edge: Edge) -> tuple[str, set[tuple[str, str]]]:
        return stands_for[edge.source], {graph.outlet(edge)}

    for name in order:
        ways = [arrival(edge) for edge in graph.feeds(name) if edge.source in region] or [(root, {(root, root)})]
        above, through = ways[0]
        for other, other_through in ways[1:]:
            while above != other:
                if place[above] > place[other]:
                    above, through = parent[above], ports[above]
                else:
                    other, other_through = parent[other], ports[other]
            through = through | other_through
        parent[name], ports[name] = above, through
    below: dict[str, dict[tuple[str, str], Ceiling]] = defaultdict(lambda: defaultdict(Ceiling))
    for name in reversed(order):
        total = costs[name] + _dearest(below[name].values())
        for port in ports[name]:
            below[parent[name]][port] += total
    return _dearest(below[root].values())


def _most_tasks(workflow: Workflow, name: str, inputs: Mapping[str, Value]) -> int:
    """How many tasks a fan-out can make, given the limits upstream of it."""
    fan_out = workflow.nodes[name]
    coming = _most_items(workflow, workflow.graph.feeds(name)[0], inputs) if fan_out.splits_value else math.inf
    return int(min(fan_out.most_tasks(), coming))


def _fans_out(node: Node) -> int:
    return node.most_runs() if node.has_body else node.most_tasks()


def _most_items(workflow: Workflow, edge: Edge | None, inputs: Mapping[str, Value]) -> float:
    """The longest list that an edge can carry."""

    def given(template: str) -> tuple[Value, Schema]:
        name = match[1] if (match := _ONE_INPUT.fullmatch(template)) else ""
        return inputs.get(name), workflow.inputs.get(name, {})

    graph, most = workflow.graph, math.inf
    while edge and not graph.carries_an_error(edge):
        node = workflow.nodes[edge.source]
        most = min(most, node.most_items(edge.source_port, given))
        if node.waits_for_person:
            break  # an edit can add to a list
        edge = graph.feeds(edge.source)[0] if node.keeps_items else graph.passed_on(edge)
        if edge and (tasks := _fans_out(workflow.nodes[edge.target])):
            if graph.carries(edge) != "items":
                break  # the join wrote Markdown, whose lines nothing limits
            most = min(most, tasks)
    return most
