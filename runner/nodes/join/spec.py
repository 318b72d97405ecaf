from dataclasses import replace

from runner.kinds.data_types import ITEM, STRING, UNKNOWN, DataType, Incoming, either, list_type
from runner.kinds.fields import TEXT, declare
from runner.kinds.node import Node, Port


class Join(Node):
    """Waits for every edge that can still deliver, then fires once.

    With a `title` or several arrivals it writes Markdown, a section per arrival in edge order. With no title, one
    arrival passes unchanged, and the join of only a map over items gives those items, each with its `result`.
    """

    type = "join"
    ins = (Port("in", many=True),)
    example = "{type: join, title: 'Brief for {{ run.date }}'}"

    title: str | None = declare(TEXT, "The heading of the result.", "template", default=None)

    def relays(self) -> bool:
        return self.title is None

    def gives(self, port: str, incoming: Incoming) -> DataType:
        if self.title is not None:
            return STRING
        first, *others = incoming.edges
        if others or not (task := first.task):
            # A supervisor's worker is one edge that may bring several results.
            return either([incoming.value, STRING]) if others or first.several else first.type
        fields = dict.fromkeys(ITEM.fields, UNKNOWN) | dict(task.fields)
        fields["result"], required = first.type, task.required | ITEM.required | {"result"}
        items = list_type(replace(task, kinds=ITEM.kinds, values=None, fields=fields, required=required))
        if task.only("object") and task.required >= ITEM.required and task.sure:
            return items
        may_be_item = "object" in task.kinds and (not task.closed or task.fields.keys() >= ITEM.required)
        return either([first.type, STRING, *([items] if may_be_item or not task.sure else [])])
