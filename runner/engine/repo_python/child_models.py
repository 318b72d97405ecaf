"""In the child process, tells the parent of each LangChain model call and waits for its leave to make it.

It wraps the four methods that a chat model implements. A callback would not do: it can neither limit a reply nor give
one, and a thread of the function's own would not inherit it. Like child.py, it imports nothing of Cronograph's.
"""

import asyncio
import contextlib
import functools
import json
from collections.abc import AsyncIterator, Callable, Iterator
from contextvars import ContextVar
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk, message_chunk_to_message, message_to_dict
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_json_schema

_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "max_new_tokens", "num_predict")
_NESTED = ("model_kwargs", "extra_body", "generation_config", "options")
_FAKES = "langchain_core.language_models.fake"
_inside: ContextVar[bool] = ContextVar("inside", default=False)
"""Set while a provider's code runs, since one of its methods often calls another."""


class _Call:
    """Making one blocks until the parent allows it."""

    def __init__(self, parent: Any, model: Any, messages: list[Any], options: dict[str, Any]) -> None:
        self._parent, self.model, self.options = parent, model, options
        self._chunks: list[ChatGenerationChunk] = []
        self._id, answer = parent.request({"call": _plain(_describe(model, messages, options))})
        self.given = _given_reply(answer["reply"], options) if answer.get("reply") else None
        self.shows_tokens = bool(answer.get("tokens"))
        if failure := answer.get("failure"):
            error = RuntimeError(failure)
            error.cronograph_call = self._id  # type: ignore[attr-defined]
            raise error
        if most := answer.get("max_tokens"):
            self.model, self.options = _limited(model, options, most)

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        token = _inside.set(True)
        try:
            yield
        except BaseException as error:
            error.cronograph_call = self._id  # type: ignore[attr-defined]
            self._say(failed=_failure(error))
            raise
        finally:
            _inside.reset(token)

    def can_stream(self, base: Any) -> bool:
        plain = "response_format" not in self.options and not self.model.disable_streaming
        return self.shows_tokens and plain and type(self.model)._stream is not base._stream

    def add(self, chunk: ChatGenerationChunk) -> None:
        self._chunks.append(chunk)
        if self.shows_tokens and chunk.text:
            self._say(token=str(chunk.text))

    def end(self, result: ChatResult) -> ChatResult:
        first = result.generations[0] if result.generations else ChatGeneration(message=AIMessage(""))
        metadata = {**(result.llm_output or {}), **(first.generation_info or {}), **first.message.response_metadata}
        reply = message_chunk_to_message(first.message).model_copy(update={"response_metadata": metadata})
        self._say(reply=message_to_dict(reply), whole=len(result.generations) == 1)
        return result

    def end_stream(self) -> ChatResult:
        whole = sum(self._chunks[1:], self._chunks[0]) if self._chunks else _as_chunk(AIMessage(""))
        generation = ChatGeneration(
            message=message_chunk_to_message(whole.message), generation_info=whole.generation_info
        )
        return self.end(ChatResult(generations=[generation]))

    @contextlib.contextmanager
    def being_read(self) -> Iterator[None]:
        try:
            yield
        except GeneratorExit:
            self._say(failed={"names": [], "message": "it was not read to its end"})
            raise

    def _say(self, **news: Any) -> None:
        self._parent.tell({"of": self._id, **_plain(news)})


def _plain(value: Any) -> Any:
    def spell(odd: Any) -> Any:
        with contextlib.suppress(AttributeError, TypeError, ValueError):
            return convert_to_json_schema(odd) if isinstance(odd, type) else odd.model_dump(mode="json")
        return f"<{type(odd).__name__}>"

    return json.loads(json.dumps(value, default=spell, skipkeys=True, ensure_ascii=False).encode(errors="replace"))


def _describe(model: Any, messages: list[Any], options: dict[str, Any]) -> dict[str, Any]:
    traced = model._get_ls_params(**{key: value for key, value in options.items() if key != "stop"})
    settings = {name: getattr(model, name, None) for name in (*_LIMITS, *_NESTED)}
    asked = [limit for limit in (*_limits_in(settings), *_limits_in(options)) if isinstance(limit, int)]
    profile = getattr(model, "profile", None) or {}
    client = getattr(model, "root_client", model)
    overrides = [options.get("extra_body"), settings["extra_body"], options, settings["model_kwargs"]]
    named = next((one["model"] for one in overrides if isinstance(one, dict) and one.get("model")), None)
    return {
        "provider": "fake" if type(model).__module__.startswith(_FAKES) else traced.get("ls_provider", ""),
        "name": str(named or traced.get("ls_model_name") or type(model).__name__),
        "base_url": str(getattr(client, "base_url", None) or getattr(model, "anthropic_api_url", None) or ""),
        "messages": [message_to_dict(message) for message in messages],
        "tools": options.get("tools") or options.get("functions") or [],
        "schema": options.get("response_format") or options.get("output_config"),
        "settings": [model._identifying_params, traced.get("ls_temperature"), settings, options],
        "can_be_limited": any(name in type(model).model_fields for name in _LIMITS),
        # Claude's client fills in the model's own maximum, which nobody asked for.
        "asked_tokens": max((limit for limit in asked if limit != profile.get("max_output_tokens")), default=0),
    }


def _limits_in(settings: dict[str, Any]) -> Iterator[Any]:
    for name, value in settings.items():
        if name in _LIMITS:
            yield value
        elif name in _NESTED and isinstance(value, dict):
            yield from _limits_in(value)


def _lowered(settings: dict[str, Any], most: int) -> dict[str, Any]:
    lowered = dict(settings)
    for name, value in settings.items():
        if name in _LIMITS:
            lowered[name] = value if isinstance(value, int) and 0 < value <= most else most
        elif name in _NESTED and isinstance(value, dict):
            lowered[name] = _lowered(value, most)
    return lowered


def _limited(model: Any, options: dict[str, Any], most: int) -> tuple[Any, dict[str, Any]]:
    """A copy, since the graph's own model may be shared between threads."""
    fields = type(model).model_fields
    settings = {name: getattr(model, name) for name in (*_LIMITS, *_NESTED) if name in fields}
    if not settings.keys() & set(_LIMITS):
        return model, options
    most = max(1, most // (options.get("n") or getattr(model, "n", None) or 1))
    most = min([most, *(limit for limit in _limits_in(options) if isinstance(limit, int) and limit > 0)])
    update = _lowered(settings, most) | ({"stream_usage": True} if "stream_usage" in fields else {})
    return model.model_copy(update=update), _lowered(options, most)


def _given_reply(data: dict[str, Any], options: dict[str, Any]) -> AIMessage:
    """A scripted or stored reply, in the form that `with_structured_output` looks for."""
    reply = AIMessage(**data)
    reply.response_metadata = reply.response_metadata or {"finish_reason": "stop"}
    try:
        parsed = json.loads(reply.text)
    except ValueError:
        return reply
    tools = options.get("tools") or []
    if "response_format" in options:
        reply.additional_kwargs["parsed"] = parsed
    elif len(tools) == 1 and options.get("tool_choice") not in (None, "auto", "none") and not reply.tool_calls:
        name = tools[0].get("function", tools[0]).get("name")
        reply.content, reply.tool_calls = "", [{"name": name, "args": parsed, "id": "scripted", "type": "tool_call"}]
    return reply


def _as_chunk(reply: AIMessage) -> ChatGenerationChunk:
    return ChatGenerationChunk(message=AIMessageChunk(**reply.model_dump(exclude={"type"})))


def _failure(error: BaseException) -> dict[str, Any]:
    """What runner/models/failures.py goes by."""
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__) and cause not in causes:
        causes.append(cause)
    statuses = (getattr(one, name, None) for one in causes for name in ("status_code", "code"))
    headers = getattr(getattr(error, "response", None), "headers", None) or {}
    return {
        "names": [kind.__name__ for one in causes for kind in type(one).__mro__],
        "message": str(error),
        "status": next((status for status in statuses if isinstance(status, int)), None),
        "body": getattr(error, "body", None),
        "retry_after": headers.get("retry-after", ""),
    }


def _wrappers(parent: Any, base: Any) -> dict[str, Callable[..., Any]]:
    def generate(own: Any, model: Any, /, messages: Any, *more: Any, **options: Any) -> ChatResult:
        call = _Call(parent, model, messages, options)
        if call.given:
            return ChatResult(generations=[ChatGeneration(message=call.given)])
        with call.working():
            if not call.can_stream(base):
                return call.end(own(call.model, messages, *more, **call.options))
            for chunk in call.model._stream(messages, *more, **call.options):
                call.add(chunk)
        return call.end_stream()

    async def agenerate(own: Any, model: Any, /, messages: Any, *more: Any, **options: Any) -> ChatResult:
        call = await asyncio.to_thread(_Call, parent, model, messages, options)
        if call.given:
            return ChatResult(generations=[ChatGeneration(message=call.given)])
        with call.working():
            if not call.can_stream(base):
                return call.end(await own(call.model, messages, *more, **call.options))
            async for chunk in call.model._astream(messages, *more, **call.options):
                call.add(chunk)
        return call.end_stream()

    def stream(own: Any, model: Any, /, messages: Any, *more: Any, **options: Any) -> Iterator[Any]:
        call = _Call(parent, model, messages, options)
        if call.given:
            yield _as_chunk(call.given)
            return
        with call.working():
            chunks = iter(own(call.model, messages, *more, **call.options))
        while True:
            with call.working():  # not round the `yield`, where the reader may make a call of its own
                chunk = next(chunks, None)
            if chunk is None:
                break
            call.add(chunk)
            with call.being_read():
                yield chunk
        call.end_stream()

    async def astream(own: Any, model: Any, /, messages: Any, *more: Any, **options: Any) -> AsyncIterator[Any]:
        call = await asyncio.to_thread(_Call, parent, model, messages, options)
        if call.given:
            yield _as_chunk(call.given)
            return
        with call.working():
            chunks = aiter(own(call.model, messages, *more, **call.options))
        while True:
            with call.working():
                chunk = await anext(chunks, None)
            if chunk is None:
                break
            call.add(chunk)
            with call.being_read():
                yield chunk
        call.end_stream()

    return {"_generate": generate, "_agenerate": agenerate, "_stream": stream, "_astream": astream}


def _around(own: Any, wrapper: Callable[..., Any], parent: Any) -> Callable[..., Any]:
    @functools.wraps(own)
    def method(self: Any, /, *given: Any, **options: Any) -> Any:
        # A model that holds another only passes calls on, and the other is the one that is paid for.
        if _inside.get() or any(isinstance(part, Runnable) for part in vars(self).values()) or not parent.listens():
            return own(self, *given, **options)
        return wrapper(own, self, *given, **options)

    method.cronograph_wraps = True  # type: ignore[attr-defined]
    return method


def _on_each_subclass(base: Any, wrappers: dict[str, Callable[..., Any]], parent: Any) -> None:
    def wrap(kind: Any, /, **options: Any) -> None:
        super(base, kind).__pydantic_init_subclass__(**options)
        for name, wrapper in wrappers.items():
            own = getattr(kind, name)
            if own is not getattr(base, name) and not hasattr(own, "cronograph_wraps"):
                setattr(kind, name, _around(own, wrapper, parent))
        for name in ("_stream_chat_model_events", "_astream_chat_model_events"):
            if hasattr(kind, name):  # without these, LangChain makes its events from `_stream`
                setattr(kind, name, None)

    base.__pydantic_init_subclass__ = classmethod(wrap)


def watch(module: Any, parent: Any) -> None:
    """`module` has just been imported, and defines the base of chat models or that of text-completion models."""
    if base := getattr(module, "BaseChatModel", None):
        _on_each_subclass(base, _wrappers(parent, base), parent)
        return

    def completion(own: Any, model: Any, /, *given: Any, **options: Any) -> Any:
        if not type(model).__module__.startswith(_FAKES):
            parent.request({"call": {"completion": type(model).__name__}})
        return own(model, *given, **options)

    names = ("_generate", "_agenerate", "_stream", "_astream")
    _on_each_subclass(module.BaseLLM, dict.fromkeys(names, completion), parent)
    _on_each_subclass(module.LLM, {"_call": completion}, parent)
