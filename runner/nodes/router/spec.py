from runner.kinds.data_types import DataType, Incoming
from runner.kinds.fields import NAME, TEXT, declare, mapping_of
from runner.kinds.node import FEEDBACK, IN, SKILLS, ModelNode, Port


class Router(ModelNode):
    """A model picks one branch, and the value leaves by the port of that name.

    On feedback it repeats its last choice with no model call, and the note reaches the first agent on that branch.
    """

    type = "router"
    ins = (IN, FEEDBACK)
    outs = ()
    named_ports = "one per branch"
    asks_once = True
    example = "{type: router, branches: {billing: Invoices and refunds., other: All else.}, fallback: other}"

    branches: dict[str, str] = declare(mapping_of(TEXT, NAME, at_least=1), "Name to description.")
    fallback: str | None = declare(
        NAME, "Taken, with a warning, if the model twice names no branch.", "port", default=None
    )
    instructions: str = declare(TEXT, "More to go by.", "template", default="")
    skills: tuple[str, ...] = declare(SKILLS, "Markdown files of rules to follow.", "file", "skill", default=[])

    def out_ports(self) -> tuple[Port, ...]:
        return tuple(Port(name, "same") for name in self.branches)

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return incoming.value
