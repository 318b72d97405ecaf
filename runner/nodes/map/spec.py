from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

from runner.content.values import plural
from runner.kinds.data_types import STRING, DataType, Incoming, either, results_of_map
from runner.kinds.fields import TEXT, Declared, KeyPath, Role, Type, declare, integer, list_of, mapping_of, record
from runner.kinds.node import OUT, Node, Port, Shape
from runner.kinds.variants import one_of

# A workflow's own `nodes`. Spelling their schema out here would never end, since one of them can be a map.
_NODES = Type({"$ref": "#/properties/nodes"}, mapping_of(one_of("nodes")).convert)
_OF_ONE_GRAPH = {"template", "expression", "tool", "worker", "port"}
_MOST_DRAWN = 12


class Body(Declared):
    nodes: dict[str, Node] = declare(
        _NODES,
        "The nodes, by name. An `input` gives the task, and the first `output` that is reached gives its result.",
    )
    edges: tuple[str, ...] = declare(list_of(TEXT), "The edges, as in a workflow. A branch's port may be left unwired.")

    def strings(self, at: KeyPath = ()) -> Iterator[tuple[tuple[Role, ...], KeyPath, str]]:
        """Only those that mean the same anywhere in the file, such as paths and the names of models."""
        for roles, inner, text in super().strings(at):
            if shared := tuple(role for role in roles if role not in _OF_ONE_GRAPH):
                yield shared, inner, text


class Map(Node):
    """Makes one task of each item, list element or line of the value, with no model.

    Wire it to one worker, such as an agent, and wire the worker to a `join` or a `brief`.

    If a task needs several nodes, give the map a `body` in place of a worker. The map then gives the joined results
    itself. A body can use the workflow's `inputs`, `model` and `tools`, and its nodes have names such as `each/judge`
    in records and tests.

    A task that reaches no output of the body is dropped, which lets a body filter items. A node in the body with
    `on_error: skip` loses only its own task. The map's own `timeout` and `on_error` cover all of its tasks together.

    With `new_only`, the item of a dropped task does not come again, but that of a task lost to an error does. If no
    task has a result, the map's branch ends.
    """

    type = "map"
    outs = (Port("out", "tasks"),)
    splits_value = True
    example = "{type: map, max_tasks: 10}"

    max_tasks: int = declare(
        integer(1, 100_000), "The most tasks. Any further ones are left out, with a warning.", default=50
    )
    concurrency: int = declare(integer(1, 256), "How many tasks run at once.", default=8)

    body: Body | None = declare(
        record(Body), "A small workflow that is run for each task, in place of a worker.", default=None
    )

    # As a mount, it names no other file and changes nothing in its graph.
    uses: ClassVar[str] = ""
    with_: ClassVar[None] = None
    overrides: ClassVar[dict[str, Any]] = {}

    @property
    def has_body(self) -> bool:
        return self.body is not None

    @property
    def is_mount(self) -> bool:  # type: ignore[override]
        return self.has_body

    def out_ports(self) -> tuple[Port, ...]:
        return (OUT,) if self.body else self.outs

    def most_tasks(self) -> int:
        return 0 if self.body else self.max_tasks

    def most_runs(self) -> int:
        return self.max_tasks

    def shape(self) -> Shape:
        return "mount" if self.body else super().shape()

    def captions(self) -> Iterator[str]:
        if self.body:
            yield f"up to {plural(self.max_tasks, 'task')}, each:"
            yield from (chain.replace("->", "→") for chain in self.body.edges[:_MOST_DRAWN])
            if len(self.body.edges) > _MOST_DRAWN:
                yield f"and {len(self.body.edges) - _MOST_DRAWN} more"

    def tasks_at_once(self) -> int:
        return self.concurrency

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return results_of_map(incoming.inner, self.task_type(incoming)) if self.body else self.task_type(incoming)

    def task_type(self, incoming: Incoming) -> DataType:
        given = incoming.value
        tasks = [given.each] if "array" in given.kinds else []
        tasks += [replace(given, kinds=frozenset({"object"}))] if "object" in given.kinds else []
        return given.part(either(tasks if given.only("array", "object") else [*tasks, STRING]))
