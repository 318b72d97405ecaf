from collections.abc import Collection, Iterator, Sequence

from runner.core.errors import suggest
from runner.kinds.data_types import STRING, DataType, Incoming
from runner.kinds.fields import NAME, TEXT, WORDS, declare, mapping_of
from runner.kinds.node import Faults, Node, Port


class Brief(Node):
    """Lays out the values of several nodes as one Markdown message, with no model.

    It waits for every node that is wired into it, so it needs no `join`. Each kind of value has its own layout:

    - Items become a list of linked titles, each with its source and the start of its text. A `summary`, or the `result`
      of a map, takes the place of that text. A quoted summary is in quotation marks.
    - A story from `rank` links to all of its sources, and says if it is `rising` or `fading`.
    - SQL rows become a table for each query. Numbers are not rounded.
    - Calendar events are listed by time, in the run's time zone.
    - A list of mappings becomes a table. Mappings with a `title`, a `url` and at most `source`, `text` and `summary`
      are shown as items.
    - Any other list or mapping gets a line for each element.
    - Text is kept as Markdown, with its headings moved below the section's.

    Only text and a map's `result` are read as Markdown. Nothing in a title, a summary or a cell can become markup.

    An empty section is left out. The foot names each source that failed and each node that was skipped after an error.
    If there is nothing to show, the run is `empty`, or `failed` if something also went wrong.
    """

    type = "brief"
    ins = (Port("in", many=True),)
    variables = ("inputs", "nodes", "run")
    titles_message = True
    example = "{type: brief, title: Morning brief, sections: {today: Today, short: News}}"

    title: str | None = declare(
        TEXT,
        "The heading. It is also the subject of a mail, unless the target has its own `title`.",
        "template",
        default=None,
    )
    sections: dict[str, str] = declare(
        mapping_of(WORDS, NAME, at_least=1, ordered=True),
        "The heading for each node that is wired into this one, in the order that they are shown.",
    )

    def follows_edge_order(self) -> bool:
        return False

    def captions(self) -> Iterator[str]:
        yield f"sections: {', '.join(self.sections.values())}"

    def feeder_faults(self, name: str, feeders: Sequence[str], nodes: Collection[str]) -> Faults:
        unplaced = [feeder for feeder in feeders if feeder not in self.sections]
        strays = [section for section in self.sections if section not in feeders]
        for section in strays:
            hint = suggest(section, unplaced or feeders, "nodes wired into it")
            if len(unplaced) == len(strays) == 1:
                hint = f"Did you mean {unplaced[0]!r}?"
            elif section in nodes and not unplaced:
                hint = f"Add the edge `{section} -> {name}`, or remove the section."
            yield ("sections", section), f"The section {section!r} names no node that is wired into {name!r}.", hint
        if len(unplaced) > len(strays):  # or else the wrong names above account for them
            for feeder in unplaced:
                message = f"{feeder!r} is wired into {name!r}, which has no section for it."
                yield ("sections",), message, f"Add `{feeder}: HEADING` to `sections`, or remove the edge."

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return STRING
