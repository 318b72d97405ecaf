"""What an alias's `options` may not hold: whatever would let a call cost more than its limits and price say."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from runner.kinds.fields import KeyPath
from runner.kinds.node import Faults

_TIER = "servicetier|speed|latency|inferencegeo"
_LIST_PRICE = ("auto", "default", "standard", "standard_only", "flex", "global")
_FREE_FORM = ("metadata", "requestmetadata", "labels", "logitbias")
"""Their keys are the user's own words."""
# Names are matched in lower case, without `_` and `-`.
_REFUSED = (
    (
        r".*(think|reasoning|thought|budget|effort).*",
        "would change how much the model thinks",
        "Use `reasoning`, which stays within `max_tokens`.",
    ),
    (
        r"(max|min).*(tokens?|len|length|tokencount|tokenstosample)|(num|n)(predict|tokens)|.*tokenlimit|ignoreeos",
        "would change the limit on tokens",
        "Set `max_tokens` on the node.",
    ),
    (
        r"n|ncmpl|bestof|candidatecount|num(generations|results|returnsequences|completions|choices|beams)",
        "would pay for several replies to one call",
        "Take it out.",
    ),
    (
        r"model(s|id|name)?|route|.*fallbacks|preset|engine|(azure)?deployment(id|name)?",
        "could send the call to another model",
        "Use the alias's `model` and `fallback`.",
    ),
    (
        r"messages|input|prompt|system(instruction)?|instructions|contents|tools|functions|documents|prediction"
        r"|previousresponseid|conversation|cachedcontent|container|contextmanagement|mcpservers|promptvariables",
        "would add input that no limit counts",
        "Give the node `instructions`, `skills` or `tools`.",
    ),
    (
        r"plugins|websearch.*|searchparameters|enablesearch|(response)?modalities|audio|(image|speech)config"
        r"|cache(control|point)|promptcacheoptions|(anthropic)?betas?",
        "is billed beyond the model's price for text",
        "Take it out.",
    ),
    (
        r"extra(body|query|headers)|(default)?headers|modelkwargs|httpoptions|additionalmodelrequestfields"
        r"|stream|background|timeout|(max|num)retries|baseurl|apibase",
        "is a setting of the client, and no field of a request",
        "Write the request's own fields directly under `options`.",
    ),
)


def option_faults(options: Any, at: KeyPath = ()) -> Faults:
    for key, value in _entries(options):
        name = re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKC", str(key)).casefold())
        here = (*at, key)
        if name == "allowfallbacks":  # OpenRouter's other hosts of the same model
            continue
        if refused := next((rule for rule in _REFUSED if re.fullmatch(rule[0], name)), None):
            yield here, f"The option {key!r} {refused[1]}.", refused[2]
        elif re.fullmatch(_TIER, name):
            if (value.get("type") if isinstance(value, dict) else value) not in _LIST_PRICE:
                hint = f"Take it out, or use one of: {', '.join(_LIST_PRICE)}."
                yield here, f"The option {key!r} may choose a service that costs more than the model's price.", hint
        elif at or name not in _FREE_FORM:
            yield from option_faults(value, here)


def _entries(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict):
        yield from value.items()
    elif isinstance(value, list):
        yield from enumerate(value)
