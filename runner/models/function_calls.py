"""Records and prices the model calls that the repo's Python makes through LangChain, each in a thread of its own."""

import contextlib
import functools
import threading
import time
import uuid
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, messages_from_dict

from runner.core.deadline import Deadline
from runner.core.errors import Refused, RunError
from runner.core.threads import in_background
from runner.core.times import now
from runner.engine.context import Visit
from runner.engine.repo_python import Answer
from runner.engine.script import Script, ScriptedFailure, ScriptedStatus
from runner.kinds.registry import loaded
from runner.language import prices
from runner.language.prices import Model
from runner.models import metering, reuse, streaming, tokens
from runner.models.call_spans import traced_call
from runner.models.failures import CallFailed, explain
from runner.models.replies import breakdown_of, without_bytes
from runner.security import secrets

# LangChain's names for providers, where they differ from ours.
_PROVIDERS = {"azure": "azure_openai", "amazon_bedrock": "bedrock", "mistral": "mistralai"}
_FINISHING_SECONDS = 30
_TOKENS_UNDER_A_CAP = 4096
"""For a call that names no limit of its own."""


@dataclass
class ChildCall:
    number: int
    asked: dict[str, Any]
    """As runner/engine/repo_python/child_models.py describes it."""
    answer: Answer
    model: Model
    key: str
    usd: float | None = 0.0
    max_tokens: int | None = None
    shown: streaming.Tokens | None = None
    ending: Future[dict[str, Any]] = field(default_factory=Future)

    @functools.cached_property
    def messages(self) -> list[BaseMessage]:
        return messages_from_dict(self.asked["messages"])

    @property
    def digest(self) -> str:
        return reuse.digest_of(self.model, self.messages, self.asked["base_url"], self.asked["settings"])


class FunctionCalls:
    """Those of a `python` node or tool. It sends them on as they are, and refuses none for a budget."""

    holds_to_limits = False

    def __init__(self, visit: Visit, deadline: Deadline, script: Script | None = None) -> None:
        self.visit, self.script, self._deadline = visit, script, deadline
        self.refused: Future[None] = Future()
        self.variables = _stand_in_keys() if script else {}
        self.failures: dict[int, CallFailed] = {}
        self._calls: dict[int, ChildCall] = {}
        self._threads: list[Future[None]] = []
        self._refusal: BaseException | None = None
        self._closed, self._lock = threading.Event(), threading.RLock()

    def begin(self, number: int, asked: dict[str, Any], answer: Answer) -> None:
        with self._lock:
            if self._refusal or self._closed.is_set():
                return
            try:
                if "completion" in asked:
                    self._refuse_under_a_cap(f"{asked['completion']}, which is not a chat model")
                    self.not_a_chat_model(asked["completion"])
                    answer({})
                    return
                # Not the visit's next key, by which an agent finds its own replies again.
                call = ChildCall(number, asked, answer, self._model(asked), f"{self.visit.key}:{uuid.uuid4().hex}")
                self.admit(call)
                if not (call.model.free or asked["can_be_limited"]):
                    self._refuse_under_a_cap(f"{call.model}, whose client has no setting for a reply's length")
            except RunError as error:
                self._refuse(error)
                return
            self._calls[number] = call
            # Taken here, so that scripted replies go in the order of the calls.
            self._threads.append(in_background(functools.partial(self._serve, call, self._scripted(call))))

    def hear(self, news: dict[str, Any]) -> None:
        with self._lock:
            if (call := self._calls.get(news["of"])) is None or call.ending.done():
                return
            if "token" not in news:
                call.ending.set_result(news)
            elif call.shown:
                call.shown.add(news["token"])

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            for number in self._calls:
                self.hear({"of": number, "failed": {"names": [], "message": "its process ended first"}})
        wait(self._threads)

    def check(self, ended_by: int | None) -> None:
        if self._refusal:
            raise self._refusal

    def admit(self, call: ChildCall) -> None:
        if call.model.provider != "fake" and not self.visit.run.repo.settings.policy.allows(call.model):
            self.visit.warn(f"Its Python called {call.model}, which the repo's policy does not allow.")
        if self.visit.run.cap and not call.model.free:
            call.max_tokens = call.asked["asked_tokens"] or _TOKENS_UNDER_A_CAP
            bound = tokens.at_most(call.messages, call.asked["tools"], call.asked["schema"])
            call.usd = prices.highest_cost(call.model, bound, call.max_tokens)

    def not_a_chat_model(self, name: str) -> None:
        self.visit.warn(f"Its Python called {name}, which is not a chat model, so that call is not recorded.")

    def _refuse_under_a_cap(self, called: str) -> None:
        if cap := self.visit.run.cap:
            raise RunError("budget", f"Its Python called {called}, so the {cap} cannot be kept.")

    def stored_reply(self, call: ChildCall) -> dict[str, Any] | None:
        return None

    def make(self, call: ChildCall, scripted: AIMessage | Exception | None) -> AIMessage:
        """Raises CallFailed if the call gave no reply."""
        visit, model = self.visit, call.model
        limits = visit.scope.limits if self.holds_to_limits else (visit.run.cap,) if visit.run.cap else ()
        deadline = replace(self._deadline, cancelled=self._closed)
        seconds = min(deadline.remaining, model.kind.call_seconds)
        ticket = metering.reserve(visit, call.key, model, call.usd, limits, seconds, deadline, call.messages)
        with traced_call(visit, model, call.messages, call.max_tokens) as add_reply:
            at, began = now(), time.monotonic()
            if scripted is None and not self._closed.is_set():
                call.answer({"max_tokens": call.max_tokens, "tokens": bool(call.shown)})
                ending = call.ending.result()
                outcome = _rebuilt(ending["failed"]) if "failed" in ending else messages_from_dict([ending["reply"]])[0]
            else:
                ending, outcome = {}, scripted or ScriptedStatus(400)  # which says that it was never sent
            if isinstance(outcome, Exception):
                failure = explain(model, outcome)
                metering.release(visit, ticket, failure)
                raise failure
            assert isinstance(outcome, AIMessage)
            whole = ending.get("whole", True) and not breakdown_of(outcome)
            stored = metering.storable(visit, outcome) if whole and self.holds_to_limits else None
            add_reply(outcome, metering.settle(visit, ticket, model, outcome, stored, at, time.monotonic() - began))
        if whole and model.provider != "fake" and reuse.is_wanted(visit):
            reuse.keep(visit, call.key, call.digest, outcome)
        return outcome

    def _scripted(self, call: ChildCall) -> AIMessage | Exception | None:
        if self.script is None or call.model.provider == "fake" or self.stored_reply(call):
            return None
        try:
            return self.script.take(self.visit.path, call.messages)
        except (RunError, ScriptedFailure) as error:
            return error

    def _serve(self, call: ChildCall, scripted: AIMessage | Exception | None) -> None:
        try:
            if isinstance(scripted, RunError):
                raise scripted
            if stored := self.stored_reply(call):
                call.answer({"reply": stored})
                return
            if self.visit.run.known_replies and (known := reuse.known_reply(self.visit, call.model, call.digest)):
                call.answer({"reply": without_bytes(known.model_dump())})
                return
            reply = self.make(call, scripted)
            if call.shown:
                call.shown.add("" if call.shown.began else reply.text)
                call.shown.end()
            if scripted:
                call.answer({"reply": reply.model_dump()})
        except CallFailed as failure:
            self.failures[call.number] = failure
            if scripted:
                call.answer({"failure": failure.message})
        except Exception as error:  # noqa: BLE001 - raised again by `check`
            if not (self._closed.is_set() and isinstance(error, RunError) and error.kind == "cancelled"):
                self._refuse(error)

    def _refuse(self, error: BaseException) -> None:
        """The call is never answered, so the child has nothing to catch. Calls under way are paid for, and finish."""

        def end_child() -> None:
            wait(threads, _FINISHING_SECONDS)
            self.refused.set_exception(error)

        with self._lock:
            if self._refusal is None:
                self._refusal, threads = error, list(self._threads)
                in_background(end_child)

    def known_models(self) -> list[str | None]:
        return list(self.visit.run.repo.settings.models)

    def _model(self, asked: dict[str, Any]) -> Model:
        """With the price and rates of an alias that stands for the same model at the same address."""
        provider = _PROVIDERS.get(asked["provider"], asked["provider"].replace("-", "_"))
        called = Model(provider, asked["name"], price=(0, 0) if provider == "fake" else None)
        for name in self.known_models():
            with contextlib.suppress(Refused, RunError):  # lint reports a bad alias, and a secret may not be set
                model = self.visit.run.repo.settings.model(name)
                if str(model).replace("bedrock_converse:", "bedrock:") == str(called) and (
                    not model.base_url or secrets.expand(model.base_url).rstrip("/") == asked["base_url"].rstrip("/")
                ):
                    return model
        return called


def _stand_in_keys() -> dict[str, str]:
    """A client cannot be built without its key, although under a script it sends nothing."""
    providers = loaded().kinds("providers").values()
    return {
        names[0]: "scripted" for one in providers for option, names in one.variables.items() if option.endswith("key")
    }


def _rebuilt(failed: dict[str, Any]) -> Exception:
    """An exception that `explain` reads as it would have read the child's own."""
    error: Any = type(" ".join(failed["names"]), (Exception,), {})(failed["message"])
    error.status_code, error.body = failed.get("status"), failed.get("body")
    error.response = SimpleNamespace(headers={"retry-after": failed.get("retry_after")})
    rebuilt: Exception = error
    return rebuilt
