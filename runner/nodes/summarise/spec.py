from collections.abc import Iterator

from runner.kinds.data_types import STRING, UNKNOWN, DataType, Incoming, as_item, exactly, list_type
from runner.kinds.faithfulness import CHECK, Check
from runner.kinds.fields import TEXT, declare, integer
from runner.kinds.node import ModelCalls, ModelNode, Port

DRAFTS = 2
"""A summary that fails its check is revised once."""


class Summarise(ModelNode):
    """Gives each item a `summary` that was checked against its text, or else the text's own opening.

    The item's `checked` is `passed` or `quoted`, and `quoted_because` says why. `timeout` and `retries` are for each
    item. If the model is down, every item is quoted, with a warning.
    """

    type = "summarise"
    ins = (Port("in", "items"),)
    outs = (Port("out", "items"),)
    keeps_items = True
    variables = ("inputs", "nodes", "run")
    example = "{type: summarise, words: 40}"

    words: int = declare(integer(5, 2000), "The longest summary or quotation.", default=50)
    instructions: str = declare(TEXT, "More to go by, such as what the reader cares for.", "template", default="")
    check: Check = declare(CHECK, "`facts`, `entailment` or `{entailment: MODEL}`.", default="facts")
    max_items: int = declare(integer(1, 100_000), "Items after this many are quoted, with a warning.", default=50)
    max_tokens: int = declare(integer(1), "The longest reply. A reasoning model thinks within it.", default=1000)
    max_input_tokens: int = declare(integer(1), "The model is shown only this much of a long text.", default=3000)

    def max_calls(self) -> int:
        return DRAFTS

    def model_calls(self) -> Iterator[ModelCalls]:
        yield from super().model_calls()
        yield from self.check.model_calls(("check",), DRAFTS)

    def local_models(self) -> tuple[str, ...]:
        return self.check.local_models()

    def most_items_called_for(self) -> int:
        return self.max_items

    def captions(self) -> Iterator[str]:
        yield f"up to {self.words} words each"
        yield from super().captions()

    def gives(self, port: str, incoming: Incoming) -> DataType:
        item, checked = as_item(incoming.value.each), exactly("passed", "quoted")
        return list_type(item.with_fields(summary=STRING, checked=checked, quoted_because=UNKNOWN))
