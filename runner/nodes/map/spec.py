from dataclasses import replace

from runner.kinds.data_types import STRING, DataType, Incoming, either
from runner.kinds.fields import declare, integer
from runner.kinds.node import Node, Port


class Map(Node):
    """Makes one task per item, list element or line, with no model. One worker does them and feeds a join."""

    type = "map"
    outs = (Port("out", "tasks"),)
    splits_value = True
    example = "{type: map, max_tasks: 10}"

    max_tasks: int = declare(integer(1, 100_000), "Over this it keeps the first ones, with a warning.", default=50)
    concurrency: int = declare(integer(1, 256), "How many tasks run at once.", default=8)

    def most_tasks(self) -> int:
        return self.max_tasks

    def tasks_at_once(self) -> int:
        return self.concurrency

    def gives(self, port: str, incoming: Incoming) -> DataType:
        given = incoming.value
        tasks = [given.each] if "array" in given.kinds else []
        tasks += [replace(given, kinds=frozenset({"object"}))] if "object" in given.kinds else []
        return given.part(either(tasks if given.only("array", "object") else [*tasks, STRING]))
