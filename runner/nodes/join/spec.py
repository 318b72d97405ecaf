from runner.kinds.data_types import STRING, DataType, Incoming, either, list_type, results_of_map
from runner.kinds.fields import TEXT, choice, declare
from runner.kinds.node import Faults, Node, Port


class Join(Node):
    """Waits for every edge that can still deliver, then fires once.

    With a `title` or several arrivals it writes Markdown, a section per arrival in edge order. With no title, one
    arrival passes unchanged, and the join of only a map over items gives those items, each with its `result`.
    """

    type = "join"
    ins = (Port("in", many=True),)
    example = "{type: join, title: 'Brief for {{ run.date }}'}"

    title: str | None = declare(TEXT, "The heading of the result.", "template", default=None)

    as_: str | None = declare(choice("list"), "`list` gives a list of what arrived, even of one.", default=None)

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
