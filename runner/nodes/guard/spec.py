import re
from dataclasses import replace

from runner.core.errors import suggest
from runner.kinds.data_types import STRING, UNKNOWN, DataType, Incoming
from runner.kinds.fields import NAME, TEXT, WORDS, choice, declare, mapping_of
from runner.kinds.node import Faults, Node, Port

ENTITIES = ("email", "credit_card", "phone", "url", "ip")
_PLAIN = re.compile("[A-Za-z _-]*")
_DEEPEST = 4


class Guard(Node):
    """Hides or blocks personal data in the value, with no model.

    It checks text, and the strings, keys and whole numbers in structured data. For `kim@example.com`:

    - `pass` leaves it as it is.
    - `redact` gives `[REDACTED_EMAIL]`.
    - `mask` gives `***@*******.com`.
    - `hash` gives `[EMAIL_`, twelve hex digits and `]`, the same for the same address.
    - `block` stops the value, and `message` leaves by the port `blocked`, which must be wired.

    Blocked text is stored nowhere. The run's inputs and earlier outputs show `[BLOCKED_EMAIL]` in its place. A run that
    waits before it reaches the guard continues with that placeholder, so put a blocking guard before any approval.

    A guard goes by patterns. It misses an address that is spelled out in words, and may take any eight to fifteen
    digits for a phone number. A `hash` is not salted, so a guess at the original can be tested.
    """

    type = "guard"
    outs = (Port("allowed", "same"), Port("blocked", optional=True))
    is_safeguard = True
    filters_data = True
    fixed_ports = ("blocked",)
    example = "{type: guard, rules: {email: redact, credit_card: block}}"

    rules: dict[str, str] = declare(
        mapping_of(choice("pass", "redact", "mask", "hash", "block"), NAME, at_least=1),
        f"What to do with each kind of data. The kinds are `{'`, `'.join(ENTITIES)}`, and those under `patterns`.",
    )
    patterns: dict[str, str] = declare(
        mapping_of(WORDS, NAME),
        "Your own kinds of data, each with a regular expression. A kind that has no rule is redacted.",
        "pattern",
        default={},
    )
    message: str = declare(
        TEXT,
        "The value that leaves by `blocked`.",
        "template",
        default="This was blocked because it holds personal data.",
    )

    def blocked_entities(self) -> dict[str, str | None]:
        return {entity: self.patterns.get(entity) for entity, action in self.rules.items() if action == "block"}

    def out_ports(self) -> tuple[Port, ...]:
        return (self.outs[0], Port("blocked", optional=not self.blocked_entities()))

    def faults(self) -> Faults:
        known = [*ENTITIES, *self.patterns]
        for entity in self.rules:
            if entity not in known:
                yield ("rules", entity), f"There is no entity {entity!r}.", suggest(entity, known, "entities")

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return STRING if port == "blocked" else self._filtered(incoming.value)

    def _filtered(self, given: DataType, depth: int = 0) -> DataType:
        """A rule may rewrite any text, and turn a whole number into text. No built-in entity is in plain words."""
        if depth > _DEEPEST:
            return UNKNOWN
        is_plain = not self.patterns and all(_PLAIN.fullmatch(str(value)) for value in given.values or ())
        return replace(
            given,
            kinds=given.kinds | STRING.kinds if "number" in given.kinds else given.kinds,
            values=given.values if is_plain else None,
            fields={name: self._filtered(inner, depth + 1) for name, inner in given.fields.items()},
            element=given.element and self._filtered(given.element, depth + 1),
        )

    def variable_types(self, incoming: Incoming) -> dict[str, DataType]:
        """Its message may never be needed."""
        return {}
