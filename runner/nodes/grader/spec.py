from collections.abc import Iterator, Mapping

from runner.kinds.data_types import STRING, DataType, Incoming, either
from runner.kinds.faithfulness import OPTIONAL_CHECK, Check
from runner.kinds.fields import FLAG, FUNCTION, TEXT, Declared, KeyPath, Schema, choice, declare, integer, record
from runner.kinds.node import ASKS, SKILLS, Faults, ModelCalls, ModelNode, Port


class Checks(Declared):
    max_words: int | None = declare(integer(1), "The most words.", default=None)
    must_match: str | None = declare(TEXT, "A regular expression that must occur.", "pattern", default=None)
    must_not_match: str | None = declare(TEXT, "One that must not.", "pattern", default=None)
    grounded_links: bool = declare(FLAG, "Every URL must have come from a source or a tool.", default=False)
    python: str | None = declare(
        FUNCTION,
        "`file.py:function`, called as a `python` node's is. True or None passes. False fails, and so does a string, "
        "which is the note.",
        "function",
        default=None,
    )
    faithful: Check | None = declare(
        OPTIONAL_CHECK,
        "`true`: every number, date, name and quotation must come from the writer's input, a source or a tool. "
        "`entailment` and `{entailment: MODEL}` also judge each sentence.",
        default=None,
    )


class Grader(ModelNode):
    """Runs `checks`, then asks a model if it has `criteria` or `skills`.

    When the last attempt fails, the decision is `exhausted`, and the value leaves by that port if it is wired.
    With `revise` wired forward it is a plain branch, with no counter.
    """

    type = "grader"
    outs = (Port("pass", "same"), Port("revise", "feedback"), Port("exhausted", "same", optional=True))
    example = "{type: grader, criteria: Names the defect first., checks: {max_words: 200}}"

    criteria: str = declare(TEXT, "What a good candidate is.", default="")
    skills: tuple[str, ...] = declare(SKILLS, "Markdown files to judge by.", "file", "skill", default=[])
    checks: Checks = declare(record(Checks), "Tests that come first. A failed one revises at once.", default={})
    prompt: str | None = declare(
        TEXT,
        "What the model is shown. Default: the candidate, and what its writer was asked.",
        "template",
        default=None,
    )
    max_attempts: int = declare(integer(1, 1000), "How many candidates it judges before it stops the loop.", default=3)
    on_exhausted: str = declare(
        choice("ship", "fail"), "With `exhausted` unwired: leave by `pass` with a warning, or fail.", default="ship"
    )

    @property
    def asks_model(self) -> bool:
        return bool(self.criteria.strip() or self.skills)

    def max_calls(self) -> int:
        return ASKS if self.asks_model else 0

    def model_calls(self) -> Iterator[ModelCalls]:
        yield from super().model_calls()
        if self.checks.faithful:
            yield from self.checks.faithful.model_calls(("checks", "faithful"), 1)

    def reads_all_fetched(self) -> bool:
        return bool(self.checks.grounded_links or self.checks.faithful)

    def local_models(self) -> tuple[str, ...]:
        return self.checks.faithful.local_models() if self.checks.faithful else ()

    def inputs_read(self, declared: Mapping[str, Schema]) -> set[str]:
        return set(declared) if self.checks.python else set()

    def named_arguments(self, at: KeyPath) -> tuple[str, ...] | None:
        return ("inputs", "nodes")

    def captions(self) -> Iterator[str]:
        yield from super().captions()
        if self.checks.python:
            yield f"check: {self.checks.python}"

    def most_laps(self) -> tuple[int, str]:
        return self.max_attempts, "attempt"

    def faults(self) -> Faults:
        if not self.asks_model and self.checks == Checks():
            yield (), "A grader needs `criteria`, `skills` or `checks`, or it would pass everything.", ""

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return either([incoming.value, STRING]) if port == "revise" else incoming.value
