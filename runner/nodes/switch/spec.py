from runner.kinds.data_types import DataType, Incoming
from runner.kinds.fields import NAME, KeyPath, Type, declare, mapping_of
from runner.kinds.node import Faults, Node, Port

_EXPRESSION = Type({"type": ["string", "boolean"]}, str)


class Switch(Node):
    """The first true expression picks the port of its name, with no model. If none is true, `else` is taken."""

    type = "switch"
    outs = (Port("else", "same"),)
    named_ports = "one per case"
    example = "{type: switch, cases: {high: value.score >= 7}}"

    cases: dict[str, str] = declare(
        mapping_of(_EXPRESSION, NAME, at_least=1, ordered=True), "Name to expression.", "expression"
    )

    def out_ports(self) -> tuple[Port, ...]:
        return (*(Port(name, "same") for name in self.cases), *self.outs)

    def faults(self) -> Faults:
        if "else" in self.cases:
            yield ("cases", "else"), "`else` is the port for when no case is true.", "Remove this case, or rename it."

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return incoming.value

    def conditions(self) -> dict[str, tuple[KeyPath, str]]:
        return {name: (("cases", name), test) for name, test in self.cases.items()}
