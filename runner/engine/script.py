"""Scripted replies, which stand in for a model."""

import json
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from runner.core.errors import RunError
from runner.language.replies import Reply

_STOPS = {"cut": "length", "filtered": "content_filter"}


class ScriptedFailure(Exception):
    """Read as a provider's own would be, by its status or the name of its class."""


class ScriptedStatus(ScriptedFailure):
    def __init__(self, status_code: int, said: str | None = None) -> None:
        super().__init__(said or "a scripted error")
        self.status_code = status_code


class ScriptedTimeout(ScriptedFailure):
    pass


class ScriptedConnectError(ScriptedFailure):
    pass


class Script:
    def __init__(self, replies: Mapping[str, Sequence[Reply]]) -> None:
        self.unused = {node: list(listed) for node, listed in replies.items()}
        self._lock = threading.Lock()
        self._taken = 0

    def take(self, node: str, messages: Sequence[BaseMessage]) -> AIMessage:
        sent = "\n".join(message.text for message in messages)
        with self._lock:
            unused = self.unused.get(node, [])
            reply = next((reply for reply in unused if reply.when is None or reply.when in sent), None)
            if reply is None:
                hint = f"None of its {len(unused)} unused replies has a `when` that occurs in the prompt."
                raise RunError("script", f"The script has no reply left for {node!r}.", hint if unused else "")
            unused.remove(reply)
            self._taken += 1
            call_id = f"scripted-{self._taken}"
        if isinstance(reply.error, int):
            raise ScriptedStatus(reply.error, reply.text)
        if reply.error:
            raise ScriptedTimeout if reply.error == "timeout" else ScriptedConnectError
        usage = reply.usage
        return AIMessage(
            json.dumps(reply.structured, ensure_ascii=False) if reply.structured is not None else reply.text or "",
            tool_calls=[
                {"name": tool, "args": args, "id": f"{call_id}-{place}" if place else call_id}
                for place, (tool, args) in enumerate(reply.tool_calls)
            ],
            response_metadata={"finish_reason": _STOPS[reply.stop]} if reply.stop else {},
            usage_metadata={
                "input_tokens": usage.input_tokens,
                "output_tokens": usage.output_tokens,
                "total_tokens": usage.input_tokens + usage.output_tokens,
                "input_token_details": {"cache_read": usage.cached_tokens},
                "output_token_details": {"reasoning": usage.reasoning_tokens},
            },
        )


class ScriptedChat(BaseChatModel):
    script: Script
    node: str

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Any, **_: Any) -> "ScriptedChat":
        return self

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self.script.take(self.node, messages))])
