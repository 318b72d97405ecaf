import math
from collections.abc import Iterator
from typing import Any

from runner.kinds.data_types import OPEN_ITEM, STRING, DataType, Incoming, either, list_type
from runner.kinds.effects import Effects
from runner.kinds.fields import (
    DURATION,
    FLAG,
    WORDS,
    Type,
    declare,
    integer,
    is_template,
    list_of,
    one_or_more,
    or_template,
)
from runner.kinds.node import Faults, Given, Node, Port, Shape, highest
from runner.kinds.registry import loaded
from runner.kinds.source import SOURCE, Source

_SINCE = Type(
    {
        "type": "string",
        "pattern": f"^last_run$|{DURATION.schema['pattern']}",
        "title": "last_run, or a duration such as 24h",
    }
)
_KEYWORDS = or_template(Type({"if": {"const": []}, "else": one_or_more(WORDS).schema}, one_or_more(WORDS).convert))


class Fetch(Node):
    """Reads sources, with no model. With `in` unwired it starts with the run.

    With nothing new it ends its branch, or leaves by `empty` if that is wired. A failed source is a warning.
    Its fields are templates over `inputs` and `run`.
    """

    type = "fetch"
    ins = (Port("in", optional=True),)
    outs = (Port("out", "items"), Port("empty", optional=True))
    variables = ("inputs", "run")
    passes_text_on = False
    reads_sources = True
    fixed_ports = ("empty",)
    example = "{type: fetch, since: 24h, sources: [{feed: 'https://lwn.net/headlines/rss'}]}"

    sources: tuple[Source, ...] | str = declare(or_template(list_of(SOURCE, at_least=1)), "What to read.", "template")
    new_only: bool | str = declare(
        or_template(FLAG), "Leave out items that an earlier run delivered.", "template", default=False
    )
    since: str | None = declare(
        or_template(_SINCE),
        "Leave out older items: a duration back from the slot, or `last_run`.",
        "template",
        default=None,
    )
    limit: int | str = declare(
        or_template(integer(1, 100_000)), "The most items from each source. It applies last.", "template", default=20
    )
    include: tuple[str, ...] | str = declare(
        _KEYWORDS, "Keep only items with one of these words in their title or text.", "template", default=[]
    )
    exclude: tuple[str, ...] | str = declare(_KEYWORDS, "Drop items with one of these words.", "template", default=[])
    full_text: bool | str = declare(
        or_template(FLAG), "Give each item that is kept the text of the page it links to.", "template", default=False
    )

    def most_items(self, port: str, given: Given) -> float:
        if port != "out":
            return 1
        if isinstance(self.sources, str):
            known = given(self.sources)[0]
            count = len(known) if isinstance(known, list) and all(map(_is_single, known)) else math.inf
        else:
            count = sum(math.inf if one.many else _addresses(getattr(one, one.key), given) for one in self.sources)
        return highest(self.limit, given) * count if count else 0

    def faults(self) -> Faults:
        for place, source in enumerate(() if isinstance(self.sources, str) else self.sources):
            for at, message, hint in source.faults():
                yield ("sources", place, *at), message, hint

    def shape(self) -> Shape:
        return "end"

    def captions(self) -> Iterator[str]:
        if not isinstance(self.sources, str):
            yield f"reads {', '.join(dict.fromkeys(source.key for source in self.sources))}"

    def gives(self, port: str, incoming: Incoming) -> DataType:
        if port == "empty":
            return STRING
        return list_type(
            OPEN_ITEM if isinstance(self.sources, str) else either(one.item_type() for one in self.sources)
        )

    def effects(self) -> Effects:
        if isinstance(self.sources, str):
            return Effects(outside_text=True)
        each = [source.effects() for source in self.sources]
        return Effects(any(one.outside_text for one in each), any(one.private_data for one in each))

    def reads_value(self) -> bool:
        return False


def _addresses(written: Any, given: Given) -> float:
    if not is_template(written) or not written.strip().startswith("{{") or not written.strip().endswith("}}"):
        return 1
    value, schema = given(written)
    if value is not None:
        return len(value) if isinstance(value, list) else 1
    return 1 if schema.get("type") == "string" else float(schema.get("maxItems", math.inf))


def _is_single(source: Any) -> bool:
    kinds = loaded().kinds("sources")
    return isinstance(source, dict) and not any(
        isinstance(value, list) or kinds[key].many for key, value in source.items() if key in kinds
    )
