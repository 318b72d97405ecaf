from collections.abc import Collection, Iterator, Sequence

from runner.core.errors import suggest
from runner.kinds.data_types import STRING, DataType, Incoming
from runner.kinds.fields import NAME, TEXT, WORDS, declare, mapping_of
from runner.kinds.node import Faults, Node, Port


class Brief(Node):
    """Lays out what its edges bring as Markdown, with no model. It waits for every edge that can still deliver.

    Items become a list, rows a table and events their times. An empty section is left out, and a source that failed
    is named at the foot. With nothing to show it ends its branch.
    """

    type = "brief"
    ins = (Port("in", many=True),)
    variables = ("inputs", "nodes", "run")
    titles_message = True
    example = "{type: brief, title: Morning brief, sections: {today: Today, short: News}}"

    title: str | None = declare(TEXT, "The heading, and the default title of a message.", "template", default=None)
    sections: dict[str, str] = declare(
        mapping_of(WORDS, NAME, at_least=1, ordered=True), "Each node that is wired into it, to its heading, in order."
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
