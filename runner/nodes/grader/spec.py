from collections.abc import Iterator, Mapping

from runner.kinds.data_types import STRING, DataType, Incoming, either
from runner.kinds.faithfulness import OPTIONAL_CHECK, Check
from runner.kinds.fields import FLAG, FUNCTION, TEXT, Declared, KeyPath, Schema, choice, declare, integer, record
from runner.kinds.node import ASKS, SKILLS, Faults, ModelCalls, ModelNode, Port


class Checks(Declared):
    max_words: int | None = declare(integer(1), "The most words that the draft may have.", default=None)
    must_match: str | None = declare(
        TEXT, "A regular expression that must occur in the draft.", "pattern", default=None
    )
    must_not_match: str | None = declare(
        TEXT, "A regular expression that must not occur in the draft.", "pattern", default=None
    )
    grounded_links: bool = declare(
        FLAG, "Whether every URL in the draft must have come from a source or a tool.", default=False
    )
    python: str | None = declare(
        FUNCTION,
        "Your own check, as `file.py:function`, called like a `python` node. It returns True or None to pass, and "
        "False or a note for the writer to fail.",
        "function",
        default=None,
    )
    faithful: Check | None = declare(
        OPTIONAL_CHECK,
        "With `true`, every number, date, name and quotation must come from the writer's input, a source or a tool. "
        "`entailment` also has a small local model judge each sentence, and `{entailment: MODEL}` uses a model of "
        "your choice.",
        default=None,
    )


class Grader(ModelNode):
    """Judges a draft, and passes it or sends it back with a note.

    The `checks` run first, and one that fails sends the draft back with no model call. Then a model judges it, if there
    are `criteria` or `skills`.

    Wire `revise` to a `feedback` port to make a loop. If the last attempt fails too, the draft leaves by `exhausted` if
    that port is wired, and otherwise `on_exhausted` decides. Wired to an ordinary `in`, `revise` is a plain branch that
    carries the draft with the note under it.

    `grounded_links` does not check that a page says what the draft claims. A URL that the model itself gave to a tool
    counts only if the tool's result has the line `URL: ADDRESS`. The web tools write that line, and your own tools can
    too.

    `faithful` takes the writer's input as true, even if another model wrote it. An exception in a `python` check fails
    the grader. Besides the input, `faithful` accepts facts from the writer's instructions and skills, and from every
    source and tool in the run.
    """

    type = "grader"
    outs = (Port("pass", "same"), Port("revise", "feedback"), Port("exhausted", "same", optional=True))
    example = "{type: grader, criteria: Names the defect first., checks: {max_words: 200}}"

    criteria: str = declare(TEXT, "What a good draft is like.", default="")
    skills: tuple[str, ...] = declare(SKILLS, "Markdown files of rules to judge by.", "file", "skill", default=[])
    checks: Checks = declare(record(Checks), "Tests that run before the model is asked.", default={})
    prompt: str | None = declare(
        TEXT,
        "What the model is shown. By default it is the draft and what its writer was asked.",
        "template",
        default=None,
    )
    max_attempts: int = declare(integer(1, 1000), "How many drafts it judges before it stops the loop.", default=3)
    on_exhausted: str = declare(
        choice("ship", "fail"),
        "What follows the last failed attempt if `exhausted` is not wired. `ship` passes the draft with a warning, "
        "and `fail` fails the run.",
        default="ship",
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
