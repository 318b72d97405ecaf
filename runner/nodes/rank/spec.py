from collections.abc import Iterator

from runner.kinds.data_types import UNKNOWN, DataType, Incoming, as_item, list_type
from runner.kinds.fields import TEXT, WORDS, choice, declare, integer, or_template
from runner.kinds.node import Given, Node, Port, highest


class Rank(Node):
    """Merges items that tell the same story, orders the stories and keeps the best, with no paid call.

    Each story goes on as one of its items, with three more fields:

    - `sources` lists the names of the sources that carry it.
    - `links` has a `source`, `title` and `url` for each of them.
    - `trend` is `new` if none of the last three good runs met the story. Otherwise it is `rising`, `steady` or
      `fading`, as the story has more, as many or fewer sources than before.

    **Merging.** Items are one story if they have the same link or similar titles. Titles stay apart if they give
    different numbers, dates, countries or names, if they say the opposite, or if only one is a question. Merging cannot
    recognise a translation, or tell "A sues B" from "B sues A".

    A general title, such as "Weekly update" or "v1.4.0", never merges. A link that one source gives for three or more
    titles is taken for a listing page, and merges nothing. The item that stands for a story is the one with the highest
    `by`, then one whose title another shares, then the one with the most text.

    After a fetch with `new_only`, a story that was delivered in the last seven days or the last three good runs is left
    out when it comes under another link.

    **Order.** Stories that several sources carry come first, and then the sources take turns. Within those groups, more
    sources, a later date and a rising trend count in a story's favour. `about` overrides this order, and `by` overrides
    both.

    Within a group, a story scores 1 for each doubling of its sources. The newest story gains 0.5, and that is halved
    for each day older. `rising` adds 0.5, `new` adds 0.2 and `fading` takes off 0.3. The same items and the same
    earlier runs always give the same order.

    `about` is compared with each story's title and the first 200 characters of its text. Interests that are not in
    English are matched by their words.

    `by` and `where` can use `item`, `inputs`, `nodes` and `run`. If no story is left, the branch ends. A `python` node
    can feed a `rank` with mappings that each have a `title` or a `url`.

    `about` and `merge: meaning` use a small English model, `all-MiniLM-L6-v2`, which is downloaded on first use. If it
    cannot be downloaded, a run compares words instead and has a warning, and a test fails.
    """

    type = "rank"
    ins = (Port("in", "items"),)
    outs = (Port("out", "items"),)
    variables = ("item", "inputs", "nodes", "run")
    keeps_items = True
    example = "{type: rank, by: item.result.score, where: item.result.score >= 5, top: 5}"

    top: int | str | None = declare(
        or_template(integer(1, 100_000)), "The most stories to keep. By default all are kept.", "template", default=None
    )
    by: str | None = declare(
        WORDS,
        "An expression to order by, highest first. It gives a number for every item, or text for every item. Null "
        "goes last.",
        "expression",
        default=None,
    )
    where: str | None = declare(
        WORDS, "An expression that must be true for a story to be kept.", "expression", default=None
    )
    merge: str = declare(
        choice("words", "meaning"),
        "`words` merges titles that share most of their words. `meaning` also merges reworded English titles.",
        default="words",
    )
    about: str | None = declare(
        TEXT,
        "The reader's interests, separated by commas. The closest stories come first, and none is dropped.",
        "template",
        default=None,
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
