"""`cronograph.yaml`."""

import functools
import json
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from runner.core.errors import Refused, suggest
from runner.kinds.builtin import DEFAULT_PROVIDER
from runner.kinds.fields import (
    ANY,
    FLAG,
    NAME,
    POSITIVE_DURATION,
    USD,
    WORDS,
    Declared,
    Schema,
    Type,
    choice,
    declare,
    integer,
    list_of,
    mapping_of,
    one_or_more,
    record,
)
from runner.kinds.limits import BUDGET, Budget
from runner.kinds.node import REASONING
from runner.kinds.registry import Kinds, Registry
from runner.kinds.target import TARGET, Target
from runner.language.file import File
from runner.language.prices import Model, RateLimit
from runner.language.requirements import requirement_problems
from runner.language.tokens import Token
from runner.language.validation import Problem
from runner.language.views import overrides
from runner.security.secrets import REFERENCE

MOST_FALLBACKS = 10
"""Limit: An alias may have {} fallbacks, counting the fallbacks of its fallbacks. Lint rejects more."""
_NAMES = Type({"if": {"const": []}, "else": one_or_more(WORDS).schema}, one_or_more(WORDS).convert)


class BadFallbacks(Refused):
    def __init__(self, aliases: tuple[str, ...], message: str, hint: str) -> None:
        super().__init__(message, hint)
        self.aliases = aliases


class Price(Declared):
    input: float = declare(USD, "USD per million input tokens.")
    output: float = declare(USD, "USD per million output tokens.")


class Rate(Declared):
    constraints: ClassVar = {"minProperties": 1}

    requests: int | None = declare(integer(1, 10**9), "The most calls in a minute.", default=None)
    tokens: int | None = declare(integer(1, 10**9), "The most input and output tokens in a minute.", default=None)


class Alias(Declared):
    """An alias names a model, with the settings for calling it.

    **Fallback.** After an outage, a rate limit or a time-out, a call is retried as its node says, and then goes to the
    next model. After a missing or refused key, a spent quota or an unknown model name, it goes there at once. A
    refusal, a cut-off or invalid reply, a request that is too large, a spent budget and a broken policy cause no
    fallback.

    Each model gets the node's `retries` and `timeout` afresh. An agent carries its conversation over, and calls no tool
    twice. Once a model has failed, the run's other calls skip it for five minutes, and the next run tries it again. A
    fallback that is an alias brings its own fallbacks. `--model` replaces the fallbacks too.

    **Rate.** The count covers every process that shares the ledger. A call counts until a minute after it ends, as its
    input plus `max_tokens` until the reply says what it used. Waiting counts towards the node's and the run's
    `timeout`. The rate does not cover fallbacks, batches, or nodes that name the model without the alias.

    **Reasoning.** If a model cannot think as asked, the call is still made, and both lint and the run warn. The model
    gets the nearest level that it has, and goes without `temperature` if it takes none while thinking. Models are
    recognised by name, and one with an unknown name is sent the level as it is.

    **Options.** Spell them as the provider's API does, as in `{seed: 7, top_p: 0.9}`. An alias of an alias has the
    options of both, and its own win. Lint refuses options that set limits on tokens or thinking, several replies,
    another model, a dearer service or more input. It goes by their names, so it cannot judge a field that only your own
    server has.
    """

    model: str = declare(WORDS, "`provider:name`, `local`, or another alias.", "model")
    base_url: str | None = declare(WORDS, "Where the provider's API is served.", "url", default=None)
    api_key: str | None = declare(
        WORDS,
        "The key, written as `${NAME}`. By default, the provider's usual variable is read.",
        "credential",
        default=None,
    )
    price: Price | None = declare(
        record(Price), "The price to use in place of the published one. It applies to cached tokens too.", default=None
    )
    fallback: tuple[str, ...] = declare(
        _NAMES, "The models to call, in order, when this one is down or refuses its key.", "model", default=[]
    )
    rate: Rate | None = declare(
        record(Rate), "A limit for each minute, shared by all runs. Calls wait to keep within it.", default=None
    )
    batch: bool | None = declare(
        FLAG,
        "Sends calls in batches at half the price, if the schedule's `deliver_by` leaves time. It works with"
        " `anthropic` and `openai`. Calls are made directly in a run started by hand, while an approval is open, and"
        " when a guard could block their text. An agent's tools are started again after each wait.",
        default=None,
    )
    reasoning: str | None = declare(
        REASONING, "How much the model thinks, unless a node has its own `reasoning`.", default=None
    )
    options: dict[str, Any] = declare(
        Type({"type": "object"}), "Further fields for each request. None may raise its cost.", "credential", default={}
    )


class Policy(Declared):
    """The policy limits what the repo's workflows may use.

    It catches mistakes, and makes a new host or model show in review. It does not hold against a commit, which can
    change it.

    `hosts` is checked again at each redirect. Without it, a source may read a private address or be redirected to
    one. It does not apply to model providers, delivery targets, the heartbeat, Python or an MCP
    `command`.
    """

    budget: Budget = declare(
        BUDGET, "The most that all runs together may spend. Lint also reports a ceiling that is above it.", default={}
    )
    models: tuple[str, ...] | None = declare(
        list_of(WORDS), "The only models that may be used, as patterns such as `anthropic:*`.", default=None
    )
    hosts: tuple[str, ...] | None = declare(
        list_of(WORDS),
        "The only hosts that sources and tools may read, as patterns such as `*.example.com`.",
        default=None,
    )
    trust: str = declare(
        choice("warning", "error"), "Whether the lint rule `trust` gives a warning or an error.", default="warning"
    )

    def allows(self, model: Model) -> bool:
        return self.models is None or any(fnmatchcase(str(model), pattern) for pattern in self.models)


class Settings(File):
    """The settings hold what all of a repo's workflows and schedules share.

    They are in `cronograph.yaml`, at the root of the repo.
    """

    plugins: tuple[str, ...] = declare(
        list_of(WORDS), "The installed plugin packages that this repo may use.", default=[]
    )
    dependencies: tuple[str, ...] = declare(
        list_of(WORDS), "The packages that the repo's Python and plugins need, such as `httpx>=0.27`.", default=[]
    )
    timezone: str | None = declare(
        WORDS,
        "The IANA time zone of schedules that name none. The policy's and the workflows' budgets count their days and"
        " months in it.",
        default=None,
    )
    models: dict[str, Alias] = declare(
        mapping_of(record(Alias, short_for="model"), NAME),
        "Names for models, called aliases. `default` is the model of a node that names none.",
        default={},
    )
    policy: Policy = declare(record(Policy), "Rules that lint and every run enforce.", default={})
    alert: tuple[Target, ...] = declare(
        list_of(TARGET), "The targets that get alerts, unless a schedule names its own.", default=[]
    )
    tokens: dict[str, Token] = declare(
        mapping_of(record(Token), NAME),
        "A token for each person or program that uses the dashboard or the API. The record gives the token's name as"
        " who acted.",
        default={},
    )
    heartbeat: str | None = declare(
        WORDS,
        "A URL to which the daemon sends a GET every minute, unless it has just had trouble.",
        "url",
        default=None,
    )
    concurrency: int | None = declare(
        integer(1, 100_000), "The most runs that may work at once, over all daemons together.", default=None
    )
    retention: int = declare(
        POSITIVE_DURATION,
        "How long a finished run keeps its outputs, decisions, messages and tool calls. Its status, answer, warnings"
        " and costs are kept for good.",
        default="30d",
    )
    keep_messages: bool = declare(FLAG, "Whether runs keep each model call's prompt and reply.", default=True)
    environments: dict[str, Any] = declare(
        ANY,
        "The names that `--env` takes. An environment replaces each alias in `models` and each rule in `policy` that"
        " it names, and the whole of `alert`. Production is the one called `production`, `prod` or `live`, or else"
        " what runs with no environment.",
        default={},
    )

    @classmethod
    def schema(cls) -> Schema:
        schema = super().schema()
        fields = schema["properties"]
        fields["environments"] |= overrides({key: fields[key] for key in ("models", "policy", "alert")}, NAME.schema)
        return schema

    def problems(self) -> Iterator[Problem]:
        yield from requirement_problems(self.dependencies)
        for name, declared in self.tokens.items():  # the rule `secret` reports one that is written out
            if REFERENCE.search(declared.token) and not REFERENCE.fullmatch(declared.token):
                yield Problem(("tokens", name, "token"), "A token is one `${NAME}`.", "Remove what is around it.")

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone or "UTC")

    @functools.cached_property
    def _providers(self) -> Kinds:
        return Registry(self.plugins).kinds("providers")

    def ladder(self, name: str | None) -> tuple[Model, ...]:
        """The model and then its fallbacks, each followed by its own, and none twice. Raises Refused."""
        models: dict[Model, None] = {}
        done: set[str] = set()

        def add(name: str, path: tuple[str, ...]) -> None:
            if name in path:
                circle = (*path[path.index(name) :], name)
                message = f"The fallbacks of {name!r} lead back to it: {' -> '.join(circle)}."
                raise BadFallbacks(circle, message, "Take one of them out.")
            if name in done:
                return
            models[self.model(name)] = None
            if max(len(models) - 1, len(path)) > MOST_FALLBACKS:
                message = f"{path[0]!r} has more than {MOST_FALLBACKS} fallbacks, with those of its fallbacks."
                raise BadFallbacks(path[:1], message, "Take some out.")
            for alias in self._follow(name)[1].values():
                for fallback in alias.fallback:
                    add(fallback, (*path, name))
            done.add(name)

        add(name or "default", ())
        return tuple(models)

    def _follow(self, name: str) -> tuple[str, dict[str, Alias]]:
        """The name that aliases lead to, and the aliases on the way."""
        chain: dict[str, Alias] = {}
        while name in self.models and name not in chain:
            chain[name] = self.models[name]
            name = chain[name].model
        return name, chain

    def model(self, name: str | None) -> Model:
        """Follow aliases to a model. Raises Refused if there is none."""
        name, chain = self._follow(name or "default")
        if name == "default" and name not in chain:
            name = DEFAULT_PROVIDER
        provider, _, model = name.partition(":")
        if name != DEFAULT_PROVIDER and not model:
            if name in chain:
                raise Refused(f"The model alias {name!r} leads back to itself.", "Give it a `provider:name`.")
            near = suggest(name, [DEFAULT_PROVIDER, *self.models], "aliases")
            raise Refused(f"There is no model alias {name!r}.", f"{near} A hosted model is written `provider:name`.")
        if provider not in self._providers:
            raise Refused(f"There is no model provider {provider!r}.", suggest(provider, self._providers, "providers"))
        self._providers[provider]().check_name(model)
        price = next((alias.price for alias in chain.values() if alias.price), None)
        options = {key: value for alias in reversed(chain.values()) for key, value in alias.options.items()}
        return Model(
            provider,
            model,
            base_url=next((alias.base_url for alias in chain.values() if alias.base_url), None),
            api_key=next((alias.api_key for alias in chain.values() if alias.api_key), None),
            batch=next((alias.batch for alias in chain.values() if alias.batch is not None), False),
            reasoning=next((alias.reasoning for alias in chain.values() if alias.reasoning), None),
            options=json.dumps(options, sort_keys=True),
            price=(price.input, price.output) if price else None,
            rates=tuple(RateLimit(key, one.rate.requests, one.rate.tokens) for key, one in chain.items() if one.rate),
        )
