"""How a file asks for a text to be checked against its source."""

from collections.abc import Iterator
from typing import Any

from runner.kinds.fields import WORDS, Declared, KeyPath, Type, declare
from runner.kinds.node import ASKS, ModelCalls

CLASSIFIER = "entailment"
"""Its name among the local models."""
JUDGE_INPUT_TOKENS = 8000
JUDGE_REPLY_TOKENS = 2000


class Check(Declared):
    """Numbers, dates, names and quotations are always checked. The fields add a reading of each sentence."""

    entailment: str | None = declare(WORDS, "The model that judges each sentence.", "model", default=None)
    uses_classifier: bool = False
    """Whether the small local classifier judges each sentence."""

    def local_models(self) -> tuple[str, ...]:
        return (CLASSIFIER,) if self.uses_classifier else ()

    def model_calls(self, at: KeyPath, times: int) -> Iterator[ModelCalls]:
        """The most calls that `times` checks make. `at` is the field that holds the check."""
        if self.entailment and times:
            yield ModelCalls(self.entailment, (*at, "entailment"), ASKS * times, JUDGE_INPUT_TOKENS, JUDGE_REPLY_TOKENS)


def _convert(value: Any) -> Check:
    return Check.build(value) if isinstance(value, dict) else Check(uses_classifier=value == "entailment")


def _schema(*words: str | bool) -> dict[str, Any]:
    by_alias = Check.schema() | {"required": ["entailment"]}
    return {"if": {"type": "object"}, "then": by_alias, "else": {"enum": list(words)}}


CHECK = Type(_schema("facts", "entailment"), _convert)
OPTIONAL_CHECK = Type(
    _schema(True, False, "facts", "entailment"), lambda value: None if value is False else _convert(value)
)
