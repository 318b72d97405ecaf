from collections.abc import Iterator

from runner.kinds.data_types import STRING, UNKNOWN, DataType, Incoming, as_item, exactly, list_type
from runner.kinds.faithfulness import CHECK, Check
from runner.kinds.fields import TEXT, declare, integer
from runner.kinds.node import ModelCalls, ModelNode, Port

DRAFTS = 2
"""A summary that fails its check is revised once."""


class Summarise(ModelNode):
    """Gives each item a `summary` that has been checked against the item's title and text.

    A summary that fails the check is revised once. If it fails again, the opening of the text is quoted in its place. A
    text of under 25 words is quoted without asking the model. Each item's `checked` is `passed` or `quoted`, and
    `quoted_because` gives the reason.

    If the model is down or refuses, the item is quoted and the run is `degraded`. After five such items in a row, the
    model is not asked about the rest. A spent budget fails the run.

    `timeout` and `retries` apply to each item. The cost ceiling counts two calls for each item that can arrive, so a
    `rank` with `top` before this node keeps the ceiling low.

    A summary in another language than its text often fails the check, because names and dates are spelled differently.

    The check lets a number be rounded by 5%, or by more after a word such as "about". A quotation must match word for
    word, apart from case, punctuation and marked omissions. The check misses an amount with no figure, such as
    "doubled", and a name that is not capitalised. It knows number words and units best in English.
    """

    type = "summarise"
    ins = (Port("in", "items"),)
    outs = (Port("out", "items"),)
    keeps_items = True
    variables = ("inputs", "nodes", "run")
    example = "{type: summarise, words: 40}"

    words: int = declare(integer(5, 2000), "The most words in a summary or a quotation.", default=50)
    instructions: str = declare(TEXT, "Further guidance, such as what the reader cares about.", "template", default="")
    check: Check = declare(
        CHECK,
        "`facts` looks for each number, date, name and quotation in the text. `entailment` also has a small local "
        "model judge each sentence, and `{entailment: MODEL}` uses a model of your choice.",
        default="facts",
    )
    max_items: int = declare(
        integer(1, 100_000), "The most items to summarise. Any further ones are quoted, with a warning.", default=50
    )
    max_tokens: int = declare(integer(1), "The most tokens in one reply, including any thinking.", default=1000)
    max_input_tokens: int = declare(
        integer(1), "The model is shown only this many tokens of a long text.", default=3000
    )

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
