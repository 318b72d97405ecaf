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
