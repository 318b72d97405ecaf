from collections.abc import Iterator

from runner.kinds.data_types import STRING, DataType, Incoming
from runner.kinds.fields import TEXT, WORDS, Declared, Type, declare, integer
from runner.kinds.node import ASKS, IN, Faults, ModelCalls, ModelNode, Port


class Compress(Declared):
    max_chars: int | None = declare(integer(1), "Cut the earlier results to this many characters.", default=None)
    model: str | None = declare(
        WORDS, "A model that summarises the earlier results after each step.", "model", default=None
    )


_COMPRESS = Type(
    {"if": {"type": "object"}, "then": Compress.schema(), "else": {"enum": ["off", False]}},
    lambda value: Compress.build(value if isinstance(value, dict) else {}),
)


class Planner(ModelNode):
    """Has a model plan steps, and sends them out one at a time.

    Each step leaves by `step`, with the goal and the results so far. Wire the node that does the step back to `next`.
    After the last step, `done` carries every step with its full result.

    A step has failed if its grader or switch ran out of attempts, or if it comes back from an `error` port. With
    `max_replans`, the model then plans the remaining steps again, and the failed step does not count towards
    `max_steps`. Otherwise the planner goes on to the next step.

    The run's record lists each step under `steps`, with its result and the status `pending`, `running`, `done`,
    `failed` or `exhausted`.
    """

    type = "planner"
    ins = (IN, Port("next", many=True, loop=True))
    outs = (Port("step"), Port("done"))
    passes_text_on = False
    asks_once = True
    example = "{type: planner, max_steps: 5, compress: {max_chars: 2000}}"

    instructions: str = declare(TEXT, "How to plan.", "template", default="")
    max_steps: int = declare(
        integer(1, 1000),
        "The most steps in a plan. A longer plan is asked for once more, and then the node fails.",
        default=8,
    )
    max_replans: int = declare(
        integer(0, 100), "How often it may plan the remaining steps again, after one has failed.", default=0
    )
    compress: Compress = declare(
        _COMPRESS,
        "How to shorten the earlier results that a step is shown: `off`, `{max_chars: N}` or `{model: MODEL}`.",
        default="off",
    )

    @property
    def most_steps(self) -> int:
        """A failed step that is planned again does not count towards `max_steps`."""
        return self.max_steps + self.max_replans

    def max_calls(self) -> int:
        return ASKS * (1 + self.max_replans)

    def captions(self) -> Iterator[str]:
        yield from super().captions()
        if self.max_replans:
            yield f"max_replans: {self.max_replans}"

    def model_calls(self) -> Iterator[ModelCalls]:
        yield from super().model_calls()
        if model := self.compress.model:
            yield ModelCalls(model, ("compress", "model"), self.most_steps - 1, self.max_input_tokens, self.max_tokens)

    def most_laps(self) -> tuple[int, str]:
        return self.most_steps, "step"

    def faults(self) -> Faults:
        if self.compress.max_chars and self.compress.model:
            yield ("compress",), "`compress` takes `max_chars` or `model`, not both.", "Remove one."

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return STRING
