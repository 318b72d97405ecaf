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
    """Reads sources and gives one list of items, with no model.

    It starts with the run, unless an edge leads into it. Its templates can use `inputs` and `run`.

    Items come newest first, and those with no date come last. SQL rows keep the order of their query, and events are in
    order of their start. A date that is more than a day in the future counts as no date in this order.

    A source that fails is a warning, and the others are still used. A request is tried once more after a broken
    connection or HTTP 408, 429 or 5xx. `HTTPS_PROXY`, `HTTP_PROXY`, `NO_PROXY` and `SSL_CERT_FILE` apply. A URL may
    hold a secret, so a warning gives only the source's `name` or its host.

    If there are no items, the value leaves by `empty` if that port is wired, and otherwise the branch ends. A run that
    ends so is `empty`, or `failed` if a source could not be read.

    **What `new_only` leaves out.** Each schedule remembers its own items, and a workflow's runs by hand share another
    memory. An item counts as delivered once its run has answered and a delivery is sent or pending, or there is nowhere
    to deliver to. An item that `rank` left out counts too.

    An item comes again if its run fails or is cancelled, or if every delivery fails for good. It also comes again if
    `limit` or `max_tasks` cut it, or a node skipped it after an error. While one run holds an item, an overlapping run
    leaves it alone.

    A story is recognised by its id, link, title and date together, so a corrected title or a changed id does not make
    it new. Links are compared without their scheme, `www.`, fragment and tracking parameters. An article that one
    source delivered is also left out when another source links to it.

    An item of a feed or an API is the same story as an earlier one from its source in these cases:

    - It has the same title and the same date.
    - It has the same id. Some feeds reuse ids, so it is new if its title and link are new and no date ties it to the
      earlier story.
    - It has another id, but the same link and date, and the same or a corrected title.
    - It has no id, but the same link, and its title or its date is the same. If other items share that link, it needs
      the same or a corrected title, and the same date or text.

    A corrected title differs only in spelling or by added words, and has the same numbers. While the feed still lists
    the earlier story, an item that looks like it is new.

    **Where `since: last_run` starts.** Each source continues from the last run that read it and delivered, so a source
    that was down catches up. An item that a feed lists up to seven days after its date still comes, once. An item with
    no date is never too old, so only `new_only` stops it from repeating.

    **What `full_text` reads.** It follows the links of the `feed`, `opml` and `json` items that are left after `limit`.
    An item keeps its own text if that is longer, if the page cannot be read, or if other items link to the same page.
    The link must lead to a public address or to the source's own server, and no `headers` are sent. Tests read no
    articles. The sources get two thirds of the fetch's time, and the articles get the rest.

    **What is cached.** A reply with an `ETag` or `Last-Modified` is kept in `cache/http/` in the state folder, and is
    used again when the server says that nothing has changed. It is never used in place of a server that is down. You
    may delete that folder at any time. A reply is not kept if it says `no-store` or holds a secret, and URLs and
    headers are stored only as hashes.
    """

    type = "fetch"
    ins = (Port("in", optional=True),)
    outs = (Port("out", "items"), Port("empty", optional=True))
    variables = ("inputs", "run")
    passes_text_on = False
    reads_sources = True
    fixed_ports = ("empty",)
    example = "{type: fetch, since: 24h, sources: [{feed: 'https://lwn.net/headlines/rss'}]}"

    sources: tuple[Source, ...] | str = declare(
        or_template(list_of(SOURCE, at_least=1)), "The sources to read. They are read at the same time.", "template"
    )
    new_only: bool | str = declare(
        or_template(FLAG), "Leave out items that an earlier run delivered.", "template", default=False
    )
    since: str | None = declare(
        or_template(_SINCE),
        "Leave out older items. Give a duration, counted back from the time that the run is for, or `last_run`.",
        "template",
        default=None,
    )
    limit: int | str = declare(
        or_template(integer(1, 100_000)),
        "The most items from each source, counted after the other filters.",
        "template",
        default=20,
    )
    include: tuple[str, ...] | str = declare(
        _KEYWORDS, "Keep only items with one of these words in their title or text.", "template", default=[]
    )
    exclude: tuple[str, ...] | str = declare(
        _KEYWORDS, "Leave out items with one of these words in their title or text.", "template", default=[]
    )
    full_text: bool | str = declare(
        or_template(FLAG), "Replace each item's text with the article that it links to.", "template", default=False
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
