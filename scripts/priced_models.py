"""The index of model names that lint reads in place of the price list, from the library."""

import json
from collections.abc import Iterator
from typing import Any

from genai_prices import types
from genai_prices.data import providers

from runner.kinds.registry import Registry
from runner.language.prices import Model, highest_cost
from runner.lint.priced import price_list_checksum


def priced_models() -> str:
    """The list is asked about each name that it spells out, except resellers' `maker/model`, which are too many."""
    spelled = {
        provider.id: {name for model in provider.models for name in (model.id, *_names_in(model.match))}
        for provider in providers
    }
    found = {}
    for provider, kind in Registry().kinds("providers").items():
        names = sorted(name for name in spelled.get(kind.price_id, ()) if "/" not in name)
        if priced := [name for name in names if highest_cost(Model(provider, name), 1, 1) is not None]:
            found[provider] = priced
    return json.dumps({"checksum": price_list_checksum(), "models": found}, indent=0, sort_keys=True) + "\n"


def _names_in(clause: Any) -> Iterator[str]:
    match clause:
        case types.ClauseEquals(equals=name) | types.ClauseStartsWith(starts_with=name):
            yield name
        case types.ClauseOr(or_=clauses):
            for inner in clauses:
                yield from _names_in(inner)
