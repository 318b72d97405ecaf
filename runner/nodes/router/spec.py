from runner.kinds.data_types import DataType, Incoming
from runner.kinds.fields import NAME, TEXT, declare, mapping_of
from runner.kinds.node import FEEDBACK, IN, SKILLS, ModelNode, Port


class Router(ModelNode):
    """Has a model choose a branch, and sends the value out by the port of that name.

    If the model names no branch, it is asked once more. Then the router takes its `fallback`, or fails if it has none.

    When a draft comes back by `feedback`, the router takes the same branch again with no model call. The first agent on
    that branch gets the note.
    """

    type = "router"
    ins = (IN, FEEDBACK)
    outs = ()
    named_ports = "one per branch"
    asks_once = True
    example = "{type: router, branches: {billing: Invoices and refunds., other: All else.}, fallback: other}"

    branches: dict[str, str] = declare(
        mapping_of(TEXT, NAME, at_least=1), "Each branch's name, with a description of what belongs there."
    )
    fallback: str | None = declare(
        NAME, "The branch to take, with a warning, if the model cannot choose one.", "port", default=None
    )
    instructions: str = declare(TEXT, "Further guidance for the choice.", "template", default="")
    skills: tuple[str, ...] = declare(SKILLS, "Markdown files of rules to follow.", "file", "skill", default=[])

    def out_ports(self) -> tuple[Port, ...]:
        return tuple(Port(name, "same") for name in self.branches)

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return incoming.value
