from collections.abc import Iterator

from runner.kinds.data_types import STRING, DataType, Incoming, either
from runner.kinds.fields import TEXT, WORDS, choice, declare, integer
from runner.kinds.node import ASKS, Faults, ModelNode

READINGS = 3
"""Limit: One run reads a turn for facts at most {} times.

How often one run may have a turn read: its own, its own again after a race, or one that another run left.
"""


class Memory(ModelNode):
    """Puts what earlier runs stored above the value, and then stores the value.

    Entries belong to one workflow, `segment` and `scope`, and all threads share them. A write that fails is a warning.
    A guard changes only what comes after it, so put one that redacts before this node.

    `recall: similar` and `recall: facts` use a small free model that knows English and is downloaded on first use. If
    it cannot be downloaded, the run searches by words alone, with a warning. You can switch an existing memory to
    `similar`.

    With `record: facts`, a model reads the message and the answer, lists their facts, and says which known facts they
    contradict. A contradicted fact is no longer recalled. `retention` never drops an entry that states a current fact.

    Facts follow the design of [Graphiti](https://github.com/getzep/graphiti). Each has a subject, a relation, an
    object, a sentence and the time during which it was true. It is true from the date that the message gives, or else
    from when it was said. Whoever wrote the message is called `user`. A fact that the model marks `exclusive`, such as
    a budget, replaces all others with the same subject and relation.

    `recall: facts` fills half of `limit` with the facts that are closest to the value. It fills the rest with facts
    about the people and things that those facts, or the value, mention.

    The model reads after the run has answered, so it cannot delay a delivery. Its call counts towards the run's
    budgets, and the cost ceiling allows for six such calls. If the call fails, the run is `degraded` and a later run
    tries that entry once more. Until an entry has been read, the facts that it contradicts are still recalled.
    `cronograph run` waits for the call before it ends.

    If text from a feed, a page, an event or a tool could have reached an entry, `similar` and `facts` mark what they
    recall as data, and tell the model not to follow instructions in it.

    In a test, script the reply under this node's name, as the example workflow `remembers-what-changed` does. Evals
    start with an empty memory, and neither evals nor replays store anything.
    """

    type = "memory"
    example = "{type: memory, segment: facts, recall: relevant, limit: 5}"

    segment: str = declare(WORDS, "A name for this memory, if the workflow has several.", default="default")
    scope: str = declare(
        TEXT, "Keeps entries apart within the memory, such as one set for each customer.", "template", default=""
    )
    retention: int = declare(integer(1, 100_000), "How many of the newest entries are kept.", default=20)
    recall: str = declare(
        choice("recent", "relevant", "similar", "facts"),
        "`recent` recalls the newest entries. `relevant` recalls those that share words with the value, and "
        "`similar` those that are close in meaning. `facts` recalls related facts that are still true.",
        default="recent",
    )
    limit: int | None = declare(
        integer(1, 100_000),
        "The most entries or facts to recall. By default it is 10 for `similar`, 20 for `facts`, and otherwise all.",
        default=None,
    )
    record: str = declare(
        choice("input", "turn", "facts"),
        "`input` stores the value. `turn` stores the value and the run's answer. `facts` stores both, and the facts "
        "that a model finds in them.",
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
