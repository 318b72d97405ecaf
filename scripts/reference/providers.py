"""The page for the model providers."""

from collections.abc import Iterator

from runner.kinds.provider import Provider
from runner.kinds.registry import Registry
from runner.providers.others import PROVIDERS
from scripts.reference.amounts import seconds
from scripts.reference.docstrings import own
from scripts.reference.markdown import code, page, table

_OPENING = (
    "A model is named as `provider:name`, such as `anthropic:claude-haiku-4-5`. A provider reads its settings from the "
    "environment variables below. An [alias](settings.md#models) can give `api_key` and `base_url` instead."
)
_OTHERS = (
    "These are reached through LangChain, under its names for them. Install LangChain's package for the one that you "
    "use. Where no variable is listed, that package finds its own settings."
)


def write() -> str:
    blocks, others = [_OPENING], []
    for name, provider in Registry().kinds("providers").items():
        if name in vars(PROVIDERS):
            variables = [variable for names in provider.variables.values() for variable in names]
            others.append((f"`{name}`", code(variables, "or"), "yes" if provider.price_id else "no"))
            continue
        settings = ((f"`{option}`", code(names, "or")) for option, names in provider.variables.items())
        blocks += [f"## `{name}`", own(provider), " ".join(_facts(provider)), table(("Setting", "Variable"), settings)]
    blocks += ["## Other providers", _OTHERS, table(("Provider", "Variable for its key", "Prices looked up"), others)]
    return page("Model providers", "the declaration of each provider", blocks)


def _facts(provider: type[Provider]) -> Iterator[str]:
    if provider.extra:
        yield f"It needs Cronograph's `{provider.extra}` extra."
    if provider.free:
        yield "Its calls count as free."
    if provider.has_batches:
        yield "It can be called in batches."
    if provider.default_url and "://" in provider.default_url:
        yield f"Its default address is `{provider.default_url}`."
    yield f"A call times out after {seconds(provider.call_seconds)}, unless its node sets a `timeout`."
