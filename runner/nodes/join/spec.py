from runner.kinds.data_types import STRING, DataType, Incoming, either, list_type, results_of_map
from runner.kinds.fields import TEXT, choice, declare
from runner.kinds.node import Faults, Node, Port


class Join(Node):
    """Waits for the branches that are wired into it, and combines their values.

    It waits until no more values can reach it. If none arrived, its branch ends. Otherwise it gives:

    - A list of the results, with `as: list`.
    - The items, each with its `result`, if it has no `title` and collects only a map over items.
    - The one value unchanged, if it has no `title` and only one arrived.
    - Markdown in every other case, with a section for each value.

    Results are in the order of the edges, and then of the tasks.
    """

    type = "join"
    ins = (Port("in", many=True),)
    example = "{type: join, title: 'Brief for {{ run.date }}'}"

    title: str | None = declare(TEXT, "The heading of the result.", "template", default=None)

    as_: str | None = declare(
        choice("list"), "With `list`, the result is a list of what arrived, even if only one value did.", default=None
    )

    def makes_list(self) -> bool:
        return self.as_ == "list"

    def faults(self) -> Faults:
        if self.makes_list() and self.title is not None:
            yield ("title",), "A list has no title.", "Remove `title`, or `as: list`."

    def relays(self) -> bool:
        return self.title is None

    def gives(self, port: str, incoming: Incoming) -> DataType:
        if self.title is not None:
            return STRING
        first, *others = incoming.edges
        if others or not (task := first.task):
            if self.makes_list():
                return list_type(incoming.value)
            # A supervisor's worker is one edge that may bring several results.
            return either([incoming.value, STRING]) if others or first.several else first.type
        return results_of_map(first.type, task, as_list=self.makes_list())
