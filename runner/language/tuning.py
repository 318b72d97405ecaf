"""What a node and its alias add to a request: reasoning, temperature and options. Lint and runs both ask here."""

import json
from typing import Any, NamedTuple

from runner.kinds.provider import Thinking
from runner.language.prices import Model

_SAMPLING = ("top_p", "top_k")


class Tuning(NamedTuple):
    thinking: dict[str, Any]
    """The request's fields that control thinking."""
    options: dict[str, Any]
    """With any `${NAME}` still unfilled."""
    temperature: float | None
    notes: list[str]
    """Each way in which the call differs from what was asked for."""


def tuning_of(model: Model, reasoning: str | None, temperature: float | None, max_tokens: int) -> Tuning:
    """The node's `reasoning` and `temperature` win over the alias's."""
    level, options = reasoning or model.reasoning, json.loads(model.options)
    of_alias = options.pop("temperature", None)
    temperature = of_alias if temperature is None else temperature
    thinking = model.kind.thinking(model.name, level, max_tokens) if level else Thinking({})
    notes = [f"{model} {thinking.note}."] if thinking.note else []
    if not thinking.sampling:
        unsent = ["temperature"] * (temperature not in (None, 1)) + [name for name in _SAMPLING if name in options]
        notes += [f"{model} takes no `{name}` with `reasoning: {level}`, so none is sent." for name in unsent]
        temperature, options = None, {name: value for name, value in options.items() if name not in _SAMPLING}
    elif temperature is None:
        temperature = model.kind.default_temperature
    return Tuning(thinking.fields, options, temperature, notes)
