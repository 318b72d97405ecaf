from runner.kinds.fields import WORDS, declare, integer, or_template
from runner.kinds.node import Given, Node, Port, highest


class Rank(Node):
    """Merges one story from many sources and orders the stories, with no model. Each gains `sources` and `trend`.

    It leaves out a story that a `new_only` fetch delivered lately from another source. With nothing left it ends its
    branch. Its expressions may use `item`, `inputs`, `nodes` and `run`.
    """

    type = "rank"
    ins = (Port("in", "items"),)
    outs = (Port("out", "items"),)
    variables = ("item", "inputs", "nodes", "run")
    keeps_items = True
    example = "{type: rank, by: item.result.score, where: item.result.score >= 5, top: 5}"

    top: int | str | None = declare(
        or_template(integer(1, 100_000)), "The most stories to keep. Default: all.", "template", default=None
    )
    by: str | None = declare(
        WORDS, "What to order by, highest first. Default: breadth, recency and growth.", "expression", default=None
    )
    where: str | None = declare(WORDS, "Keep only the stories for which this is true.", "expression", default=None)

    def most_items(self, port: str, given: Given) -> float:
        return highest(self.top, given)
