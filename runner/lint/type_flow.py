"""Follows types along a workflow's edges, through its joins and out of its mounts."""

import functools
from collections.abc import Callable
from typing import Any, get_args

from runner.core.errors import ErrorKind
from runner.kinds.data_types import (
    STRING,
    UNKNOWN,
    Arriving,
    DataType,
    Incoming,
    either,
    exactly,
    from_schema,
    mapping_type,
)
from runner.kinds.node import ERROR
from runner.language.edges import Edge
from runner.language.mounts import mounts_of
from runner.language.workflow import Workflow

_ERROR = mapping_type({"node": STRING, "kind": exactly(*get_args(ErrorKind)), "message": STRING})


def inputs_type(workflow: Workflow) -> DataType:
    return mapping_type({name: from_schema(schema) for name, schema in workflow.inputs.items()})


def rendered(variables: Callable[[], dict[str, DataType]], written: Any) -> DataType:
    from runner.lint.template_types import type_of  # loads Jinja

    return type_of(written, variables())


class Flow:
    """The types in a workflow that can be drawn. A loop brings a node no new value to go by."""

    def __init__(
        self, workflow: Workflow, inner_flow: Callable[[str, DataType], "Flow | None"], task: DataType | None
    ) -> None:
        """`inner_flow` gives a mount's, by its name and the type of a task. `task` is set for a body."""
        self._workflow, self._inputs = workflow, inputs_type(workflow)
        self.incoming: dict[str, Incoming] = {}
        self._ports: dict[tuple[str, str], DataType] = {}
        self._outputs = dict.fromkeys(workflow.nodes, UNKNOWN)
        inner: dict[str, Flow] = {}
        for name in workflow.graph.order:
            node, edges = workflow.nodes[name], [self._arriving(edge) for edge in workflow.graph.feeds_by_source(name)]
            render = functools.partial(rendered, functools.partial(self.variables, name))
            incoming = Incoming(edges, self._inputs, render, task=task)
            if node.is_mount and (flow := inner_flow(name, node.task_type(incoming))):
                inner[name], incoming = flow, incoming._replace(inner=flow.answer)
            self.incoming[name] = incoming
            ports = ["out"] if node.is_output else [port.name for port in node.out_ports()]
            self._ports |= {(name, port): node.gives(port, incoming) for port in ports}
            if node.on_error == "route":
                self._ports[name, ERROR.name] = _ERROR
            if not node.most_tasks():  # whose output is its plan, and not one task
                self._outputs[name] = either(self._ports[name, port] for port in ports)
        self.answer: DataType = either(self._outputs[name] for name, node in workflow.nodes.items() if node.is_output)
        effects = [node.effects() for node in workflow.nodes.values()]
        effects += [tool.effects() for tool in workflow.tools.values()]
        self.has_risks: bool = (
            any(one.sends or one.changes for one in effects)
            or any(node.filters_data for node in workflow.nodes.values())
            or any(flow.has_risks for flow in inner.values())
        )
        """Whether anything in it or its mounts sends, changes or guards. If not, `trust` has no routes to follow."""

    def _arriving(self, edge: Edge) -> Arriving:
        source, target = self._workflow.nodes[edge.source], self._workflow.nodes[edge.target]
        if source.has_body and edge.source_port == "out" and target.gathers():  # it takes the results one by one
            incoming = self.incoming[edge.source]
            return Arriving(incoming.inner, source.task_type(incoming), several=True)
        dispatcher = self._workflow.graph.dispatcher(edge.source)
        from_a_map = dispatcher and self._workflow.nodes[dispatcher].splits_value
        task = self.incoming[edge.source].value if from_a_map else None
        together = (other for other in self._workflow.graph.leaving[edge.source] if other.target == edge.target)
        brought = either(self._ports[one.source, one.source_port] for one in (together if dispatcher else [edge]))
        return Arriving(brought, task, several=bool(dispatcher))

    def variables(self, name: str) -> dict[str, DataType]:
        """What a node's templates see."""
        node = self._workflow.nodes[name]
        known = {"inputs": self._inputs, "nodes": DataType(frozenset({"object"}), fields=self._outputs)}
        known |= node.variable_types(self.incoming[name])
        given = {"value": task} if not node.ins and (task := self.incoming[name].task) else {}
        return {key: one for key, one in known.items() if key in node.variables} | given


class Flows:
    """Works each workflow out once, and with no recursion, since mounts nest to any depth."""

    def __init__(self, mounted: Callable[[Workflow, str], Workflow | None]) -> None:
        self._mounted = mounted
        self._known: dict[int, Flow] = {}

    def of(self, workflow: Workflow) -> Flow:
        pending = [workflow]
        while pending:
            if id(member := pending[-1]) in self._known:
                pending.pop()
                continue
            children = {name: child for name in mounts_of(member) if (child := self._mounted(member, name))}
            if waiting := [child for child in children.values() if id(child) not in self._known]:
                pending += waiting
            else:
                self._work_out(member, UNKNOWN if member.is_body else None)
        return self._known[id(workflow)]

    def _work_out(self, workflow: Workflow, task: DataType | None) -> Flow:
        def inner(name: str, given: DataType) -> Flow | None:
            if not (child := self._mounted(workflow, name)):
                return None
            # A body is worked out again, now that its task is known.
            return self._work_out(child, given) if child.is_body else self._known[id(child)]

        self._known[id(workflow)] = Flow(workflow, inner, task)
        return self._known[id(workflow)]
