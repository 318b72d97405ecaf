from runner.kinds.data_types import DataType, Incoming
from runner.kinds.fields import NAME, KeyPath, Type, declare, integer, mapping_of
from runner.kinds.node import Faults, Node, Port

_EXPRESSION = Type({"type": ["string", "boolean"]}, str)


class Switch(Node):
    """Sends the value out by the first case that is true, or by `else`, with no model.

    With `max_attempts`, a switch can close a loop: wire a case or `else` to an agent's `feedback`. The agent is told
    which case sent its draft back. If the last attempt would go back too, the value leaves by `exhausted`, which must
    be wired. If another node stands between the agent and the switch, the agent is also shown the start of the value
    that was tested.
    """

    type = "switch"
    outs = (Port("else", "same"),)
    named_ports = "one per case. With `max_attempts`, there is also `exhausted`"
    example = "{type: switch, cases: {high: value.score >= 7}}"

    cases: dict[str, str] = declare(
        mapping_of(_EXPRESSION, NAME, at_least=1, ordered=True),
        "Each case's name, with its expression. They are tried in order.",
        "expression",
    )

    max_attempts: int | None = declare(
        integer(1, 1000),
        "How many values it tests before it stops a loop. Cases can then use `attempt`, which counts from 1.",
        default=None,
    )

    @property
    def variables(self) -> tuple[str, ...]:  # type: ignore[override]
        return (*Node.variables, "attempt") if self.max_attempts else Node.variables

    def out_ports(self) -> tuple[Port, ...]:
        ports = tuple(Port(name, "same", may_return=bool(self.max_attempts)) for name in (*self.cases, "else"))
        return (*ports, Port("exhausted", "same")) if self.max_attempts else ports

    def most_laps(self) -> tuple[int, str] | None:
        return (self.max_attempts, "attempt") if self.max_attempts else None

    def faults(self) -> Faults:
        if self.max_attempts and "exhausted" in self.cases:
            yield ("cases", "exhausted"), "With `max_attempts`, `exhausted` is a port already.", "Rename this case."
        if "else" in self.cases:
            yield ("cases", "else"), "`else` is the port for when no case is true.", "Remove this case, or rename it."

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return incoming.value

    def variable_types(self, incoming: Incoming) -> dict[str, DataType]:
        attempt = DataType(frozenset({"number"}), bounds=(1, self.max_attempts or 1))
        return super().variable_types(incoming) | {"attempt": attempt}

    def conditions(self) -> dict[str, tuple[KeyPath, str]]:
        return {name: (("cases", name), test) for name, test in self.cases.items()}
