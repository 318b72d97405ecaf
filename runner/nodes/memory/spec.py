from collections.abc import Iterator

from runner.kinds.data_types import STRING, DataType, Incoming, either
from runner.kinds.fields import TEXT, WORDS, choice, declare, integer
from runner.kinds.node import ASKS, Faults, ModelNode

READINGS = 3
"""Limit: One run reads a turn for facts at most {} times.

How often one run may have a turn read: its own, its own again after a race, or one that another run left.
"""


class Memory(ModelNode):
    """Adds what a segment holds to the value, then records. Only `record: facts` calls a model.

    Memory belongs to the workflow, segment and scope, not to a thread.
    """

    type = "memory"
    example = "{type: memory, segment: facts, recall: relevant, limit: 5}"

    segment: str = declare(WORDS, "Which of the workflow's memories.", default="default")
    scope: str = declare(TEXT, "Keeps entries apart within it, such as by customer.", "template", default="")
    retention: int = declare(integer(1, 100_000), "How many entries are kept.", default=20)
    recall: str = declare(
        choice("recent", "relevant", "similar", "facts"),
        "The newest entries, those nearest to the value by words or also by meaning, or current facts.",
        default="recent",
    )
    limit: int | None = declare(
        integer(1, 100_000), "The most recalled. Default: all, or 10 for `similar` and 20 for `facts`.", default=None
    )
    record: str = declare(
        choice("input", "turn", "facts"),
        "Store the value as it arrived, with the run's final answer, or that and the facts that a model finds in it.",
        default="input",
    )

    def max_calls(self) -> int:
        return READINGS * ASKS if self.record == "facts" else 0

    def local_models(self) -> tuple[str, ...]:
        return ("embedder",) if self.recall in ("similar", "facts") or self.record == "facts" else ()

    def captions(self) -> Iterator[str]:
        if self.record == "facts":
            yield "record: facts"
        yield from super().captions()

    def faults(self) -> Faults:
        for name in ("model", "temperature", "reasoning"):
            if self.record != "facts" and getattr(self, name) is not None:
                yield (name,), f"`{name}` has no effect, since this memory calls no model.", "Add `record: facts`."

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return either([incoming.value, STRING])
