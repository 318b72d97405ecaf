"""The one place that calls a model. It fits the input, reserves budget, records usage and checks the stop reason."""

import contextlib
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from runner.core.deadline import Deadline
from runner.core.errors import Refused, RunError
from runner.core.threads import ReusedThreads
from runner.core.times import now
from runner.engine.context import Visit
from runner.engine.script import ScriptedChat
from runner.kinds.fields import Schema
from runner.kinds.node import ModelNode
from runner.language import prices
from runner.language.input_bound import most_input_tokens
from runner.language.prices import Model, Usage
from runner.language.tuning import Tuning, tuning_of
from runner.models import clients, deferring, fallback, metering, prompt_cache, rate, reuse, streaming, tokens
from runner.models.call_spans import traced_call
from runner.models.connections import call_trace
from runner.models.counting import counted_input
from runner.models.failures import CallFailed, Unavailable, explain
from runner.models.replies import (
    billing_warnings,
    breakdown_of,
    stop_of,
    usage_of,
    with_text,
)
from runner.models.reuse import message_from
from runner.models.transcript import error_of
from runner.net.http import Trace, closing_connections
from runner.records.budgets import OverBudget
from runner.records.steps import Fallback

_POLL_SECONDS = 0.05
_one_at_a_time = threading.Lock()
_building_client = threading.Lock()
_callers = ReusedThreads()


@dataclass(frozen=True)
class _Request:
    model: Model
    node: ModelNode
    messages: list[BaseMessage]
    tools: Sequence[dict[str, Any]]
    schema: Schema | None
    access: clients.Access | None
    """None when a script answers."""
    max_tokens: int
    tuning: Tuning
    cut_to: int | None = None
    """The limit, if the input had to be cut to it."""
    fallback: Fallback | None = None
    """Set if the model is not the first choice. It is stored with the reply."""
    cache_premium: int = 0
    """What writing to the prompt cache can add to its cost, as tokens of plain input."""

    @property
    def body(self) -> dict[str, Any]:
        return clients.body_of(self.tuning)

    @property
    def digest(self) -> str:
        settings = self.node.max_tokens, self.tuning.thinking, self.tuning.options, self.tuning.temperature
        return reuse.digest_of(self.model, self.messages, self.tools, self.schema, *settings)


def call_model(
    visit: Visit,
    node: ModelNode,
    messages: list[BaseMessage],
    *,
    tools: Sequence[dict[str, Any]] = (),
    schema: Schema | None = None,
    alike: int = 0,
) -> AIMessage:
    """`schema` asks the provider for JSON of that shape. Whoever passes it must still validate the reply.

    `alike` is how many calls of this visit have this system message.
    """
    key, ladder = visit.next_call_key(), ladder_of(visit, node)

    def prepare(model: Model, instead: Fallback | None, *, connect: bool = True) -> _Request:
        sent = fallback.readable_by(model, messages) if len(ladder) > 1 else messages
        return replace(_prepare(visit, node, model, sent, tools, schema, connect=connect), fallback=instead)

    def ask(model: Model, instead: Fallback | None) -> tuple[_Request, AIMessage]:
        """One call to one model. What it raises decides whether that model is tried again, or the next one."""
        request = prepare(model, instead)
        if not instead and deferring.may_defer(visit, key, model):
            _defer(visit, key, request)
        with _sharing_prompt(visit, request, alike or prompt_cache.tasks_alike(visit)) as live:
            reply = _call_live(visit, key, live)
        if reason := breakdown_of(reply):
            raise RunError("model", f"{model} broke off its reply, with the reason {reason!r}.", transient=True)
        return request, reply

    unsent = prepare(ladder[0], None, connect=False) if visit.run.known_replies else None
    known = reuse.known_reply(visit, unsent.model, unsent.digest) if unsent else None
    if unsent and known:
        request, reply = unsent, known
    elif stored := visit.run.services.meter.reply(key):
        reply, instead = message_from(stored), stored.get("fallback")
        model = next((one for one in ladder[1:] if instead and str(one) == instead["model"]), ladder[0])
        try:
            request = prepare(model, instead)
        except Unavailable:  # a reply that is paid for needs no key
            request = prepare(model, instead, connect=False)
    else:
        request, reply = fallback.first_to_answer(visit, ladder, ask)
    if not known and reuse.is_wanted(visit):
        reuse.keep(visit, key, request.digest, reply)
    if request.fallback and request.fallback not in visit.fallbacks:
        visit.fallbacks.append(request.fallback)
    if request.access and not request.model.free:
        for warning in billing_warnings(reply, request.model, node.max_input_tokens, request.max_tokens):
            visit.warn(warning)
    for note in request.tuning.notes if request.access else ():
        visit.warn(note)
    if request.cut_to:
        visit.warn(f"The input was cut to fit {request.cut_to:,} tokens. Raise `max_input_tokens`.")
    if len(ladder) > 1:
        fallback.sign(reply, request.model)
    stop = stop_of(reply)
    if stop == "filtered":
        raise RunError("model", f"{request.model} refused to answer, or its reply was filtered.")
    if stop == "cut":
        message = f"The reply was cut off at {request.max_tokens:,} tokens."
        if thought := (usage_of(reply) or Usage()).reasoning_tokens:
            message += f" Thinking took {thought:,} of them."
        if schema is not None or reply.tool_calls or reply.invalid_tool_calls or not reply.text.strip():
            raise RunError("model", message, "Raise `max_tokens`.")
        visit.warn(f"{message} Raise `max_tokens`.")
    return reply


def ladder_of(visit: Visit, node: ModelNode) -> tuple[Model, ...]:
    try:
        return visit.run.repo.settings.ladder(visit.run.model or node.model or visit.scope.workflow.model)
    except Refused as error:
        raise RunError("model", error.message, error.hint) from error


def model_of(visit: Visit, node: ModelNode) -> Model:
    """The one that the next call goes to."""
    ladder = ladder_of(visit, node)
    return visit.run.outages.choose(visit.key, ladder) or ladder[0]


def _prepare(
    visit: Visit,
    node: ModelNode,
    model: Model,
    messages: list[BaseMessage],
    tools: Sequence[dict[str, Any]],
    schema: Schema | None,
    *,
    connect: bool = True,
) -> _Request:
    run = visit.run
    metering.require_allowed(visit, model)
    access, max_tokens, max_input = None, node.max_tokens, node.max_input_tokens

    def report(label: str, done: int, total: int | None) -> None:
        Deadline(cancelled=visit.deadline.cancelled).check()  # a first download may outlast any time limit
        run.services.progress.transfer(label, done, total)

    if connect and run.script is None:
        with _setting_up():
            if endpoint := model.kind.serve(model.name, run.repo.root, report):
                access = clients.Access(endpoint.base_url, endpoint.api_key)
                max_tokens = min(max_tokens, endpoint.context_tokens // 2)
                max_input = min(max_input, endpoint.context_tokens - max_tokens)
            else:
                access = clients.access(model)
    fitted = tokens.fit(messages, tools, schema, max_input)
    if fitted is not None and fitted is not messages:
        fitted = _with_thinking(messages, fitted)
        fitted = fitted if tokens.at_most(fitted, tools, schema) <= most_input_tokens(max_input) else None
    if fitted is None:
        message = f"The instructions, skills and tools leave no room for input within {max_input:,} tokens."
        raise RunError("model", message, "Raise `max_input_tokens`, or shorten them.")
    tuning = tuning_of(model, node.reasoning, node.temperature, max_tokens)
    if access:
        with _setting_up():
            clients.body_of(tuning)  # a secret that is not set is reported before anything is reserved
    return _Request(
        model, node, fitted, tools, schema, access, max_tokens, tuning, None if fitted is messages else max_input
    )


def _with_thinking(whole: list[BaseMessage], cut: list[BaseMessage]) -> list[BaseMessage]:
    """Cutting a turn leaves only its text."""
    pairs = zip(whole, cut, strict=True)
    return [new if new is old else new.model_copy(update={"content": with_text(old, new.text)}) for old, new in pairs]


@contextlib.contextmanager
def _sharing_prompt(visit: Visit, request: _Request, calls: int) -> Iterator[_Request]:
    if (premium := prompt_cache.premium(request, calls)) is None:
        yield request
        return
    with prompt_cache.turn(visit, request.model, request.messages[0].text) as caches:
        marked = prompt_cache.marked(request.model, request.messages)
        yield replace(request, messages=marked, cache_premium=premium) if caches else request


@contextlib.contextmanager
def _setting_up() -> Iterator[None]:
    try:
        yield
    except RunError as error:
        raise Unavailable(error.kind, error.message, error.hint, transient=error.transient) from error


def _defer(visit: Visit, key: str, request: _Request) -> None:
    """Returns only if a budget needs a price that the model lacks, which the live call reports."""
    bound = tokens.at_most(request.messages, request.tools, request.schema)
    if (usd := _highest_cost(request, bound) if visit.scope.limits else 0.0) is not None:
        chat = _chat(visit, request, request.model.kind.call_seconds)
        raise deferring.defer(visit, key, request.model, usd, request.messages, lambda: _invoke(chat, request))


def _call_live(visit: Visit, key: str, request: _Request) -> AIMessage:
    def send() -> AIMessage:
        with _turn(visit, request):
            return _pay_for(visit, key, request)

    if request.access is None or not request.model.rates:
        return send()
    expected = (
        tokens.estimate(f"{''.join(one.text for one in request.messages)}{request.tools or ''}") + request.max_tokens
    )
    return rate.within(visit, request.model.rates, expected, send)


@contextlib.contextmanager
def _turn(visit: Visit, request: _Request) -> Iterator[None]:
    """Queueing here keeps the wait out of a call's own time limit."""
    if request.access is None or not request.model.kind.one_call_at_a_time:
        yield
        return
    while not _one_at_a_time.acquire(timeout=_POLL_SECONDS):
        visit.deadline.check()
    try:
        yield
    finally:
        _one_at_a_time.release()


def _pay_for(visit: Visit, key: str, request: _Request) -> AIMessage:
    model = request.model
    seconds = request.node.timeout or model.kind.call_seconds
    chat = _chat(visit, request, seconds)
    ticket = _reserve(visit, key, request, seconds)

    def ask(trace: Trace) -> AIMessage:
        # Recorded in this thread, so that a reply that comes after its node gave up is still accounted for.
        call_trace.set(trace)
        at, began = now(), time.monotonic()
        try:
            reply = _invoke(chat, request, streaming.tokens_of(visit) if request.schema is None else None)
        except RunError as error:
            metering.release(visit, ticket, error)
            raise
        stored = None if breakdown_of(reply) else metering.storable(visit, reply, request.fallback)
        add_reply(reply, metering.settle(visit, ticket, model, reply, stored, at, time.monotonic() - began))
        return reply

    traced = traced_call(visit, model, request.messages, request.max_tokens, request.tuning.temperature)
    with traced as add_reply, closing_connections() as trace:
        deadline = visit.deadline.within(seconds, f"The call to {model}")
        try:
            return deadline.call(lambda: ask(trace), _callers.start)
        except RunError as error:
            if not isinstance(error, CallFailed):  # that one is on record already
                visit.run.services.meter.give_up(ticket, error_of(visit, error))
            raise


def _reserve(visit: Visit, key: str, request: _Request, seconds: float) -> int:
    """By the bound that holds for any text or, if a budget has no room for that, by the provider's own count."""
    bound = tokens.at_most(request.messages, request.tools, request.schema)
    try:
        return _reserve_for(visit, key, request, seconds, bound)
    except OverBudget as refusal:
        if request.access is None or (_highest_cost(request, 0) or 0.0) > refusal.left:
            raise
        chat = _chat(visit, replace(request, tools=()), seconds)
        counted = counted_input(lambda: request.model.kind.count_input(chat, request), visit.deadline)
        if counted is None:
            raise
    counted += tokens.beside_the_prompt(request.messages, request.schema)
    return _reserve_for(visit, key, request, seconds, min(counted, bound))


def _highest_cost(request: _Request, input_tokens: int) -> float | None:
    return prices.highest_cost(request.model, input_tokens + request.cache_premium, request.max_tokens)


def _reserve_for(visit: Visit, key: str, request: _Request, seconds: float, input_tokens: int) -> int:
    usd = _highest_cost(request, input_tokens) if visit.scope.limits else 0.0
    return metering.reserve(
        visit, key, request.model, usd, visit.scope.limits, seconds, visit.deadline, request.messages
    )


def _chat(visit: Visit, request: _Request, seconds: float) -> Any:
    chat: Any
    if request.access is None:
        assert visit.run.script
        chat = ScriptedChat(script=visit.run.script, node=visit.path)
    else:
        temperature = request.tuning.temperature
        with _building_client, _setting_up():  # or each task of a fan-out would build its own
            chat = clients.chat_model(request.model, request.access, request.max_tokens, temperature, seconds)
    try:
        return chat.bind_tools(request.tools) if request.tools else chat
    except NotImplementedError:
        raise RunError("model", f"{request.model} cannot call tools.", "Give this node another `model`.") from None


def _invoke(chat: Any, request: _Request, shown: streaming.Tokens | None = None) -> AIMessage:
    def send(settings: dict[str, Any] | None = None, **options: Any) -> Any:
        try:
            client = clients.with_settings(chat, settings) if settings else chat
            if shown:
                return streaming.invoke(client, request.messages, options, shown)
            return client.invoke(request.messages, **options)
        except RunError:
            raise
        except Exception as error:  # each provider has exceptions of its own
            raise explain(request.model, error) from error

    reply: AIMessage = request.model.kind.ask(send, request) if request.access else send()
    return reply
