from collections.abc import Iterator

from runner.kinds.data_types import UNKNOWN, DataType, Incoming, as_item, list_type
from runner.kinds.fields import TEXT, WORDS, choice, declare, integer, or_template
from runner.kinds.node import Given, Node, Port, highest


class Rank(Node):
    """Merges one story from many sources and orders the stories, with no paid call.

    Each gains `sources`, `links` and `trend`. It leaves out a story that a `new_only` fetch delivered lately from
    another source. With nothing left it ends its branch. Its expressions may use `item`, `inputs`, `nodes` and
    `run`.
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
    merge: str = declare(
        choice("words", "meaning"), "`meaning` also merges reworded titles, with a small local model.", default="words"
    )
    about: str | None = declare(
        TEXT, "The reader's interests. A small local model puts the closest stories first.", "template", default=None
    )

    def local_models(self) -> tuple[str, ...]:
        return ("embedder",) if self.merge == "meaning" or self.about else ()

    def captions(self) -> Iterator[str]:
        if self.merge == "meaning":
            yield "merge: meaning"

    def most_items(self, port: str, given: Given) -> float:
        return highest(self.top, given)

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return list_type(self.variable_types(incoming)["item"])

    def variable_types(self, incoming: Incoming) -> dict[str, DataType]:
        return {"item": as_item(incoming.value.each).with_fields(sources=UNKNOWN, links=UNKNOWN, trend=UNKNOWN)}
