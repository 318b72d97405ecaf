"""Passes a reply's text on as it comes, without secrets, and only if no guard has yet to see it."""

from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, message_chunk_to_message

from runner.engine.context import Scope, Visit
from runner.language.mounts import family, mounted, mounts_of
from runner.models import clients
from runner.security.secrets import redact_error, settled_length


class Tokens:
    """Those of one reply. What could be the start of a secret is held until the next token tells."""

    def __init__(self, visit: Visit) -> None:
        self._visit, self._held = visit, ""
        self.began = False

    def add(self, text: str) -> None:
        self.began = True
        self._held += text
        self._pass_on(settled_length(self._held))

    def end(self) -> None:
        self._pass_on(len(self._held))

    def _pass_on(self, length: int) -> None:
        text, self._held = self._held[:length], self._held[length:]
        if text:
            self._visit.run.services.progress.token(self._visit.path, self, redact_error(text))


def tokens_of(visit: Visit) -> Tokens | None:
    """None if nobody wants them, or nobody may have them."""
    run = visit.run
    if not run.services.progress.wants_tokens or visit.guards or run.withholder.withholds:
        return None
    return None if _has_a_guard_ahead(visit.scope, visit.name) else Tokens(visit)


def _has_a_guard_ahead(scope: Scope, name: str) -> bool:
    """One that only redacts counts too."""
    repo, workflow = scope.run.repo, scope.workflow
    ahead = set(workflow.nodes)
    if name in ahead:
        ahead = workflow.graph.downstream(edge.target for edge in workflow.graph.leaving[name])
    inside = (one for mount in ahead & set(mounts_of(workflow)) for one in family(repo, mounted(repo, workflow, mount)))
    nodes = [*(workflow.nodes[one] for one in ahead), *(node for one in inside for node in one.nodes.values())]
    if any(node.is_safeguard and not node.waits_for_person for node in nodes):
        return True
    outer = scope.parent
    return bool(outer and _has_a_guard_ahead(outer, scope.path.removeprefix(outer.path).rstrip("/")))


def invoke(chat: Any, messages: list[BaseMessage], options: dict[str, Any], shown: Tokens) -> Any:
    """Gives the whole reply, as the chat model's own `invoke` does."""
    model = chat if isinstance(chat, BaseChatModel) else chat.bound
    counting = clients.with_settings(chat, {"stream_usage": True}) if hasattr(model, "stream_usage") else chat
    chunks = []
    try:
        for chunk in counting.stream(messages, **options):
            chunks.append(chunk)
            shown.add(chunk.text)
    except Exception as error:
        if chunks or getattr(error, "status_code", None) not in (400, 422) or "stream" not in str(error).lower():
            raise
        chunks = [chat.invoke(messages, **options)]  # the server will not stream, and a refusal costs nothing
        shown.add(chunks[0].text)
    shown.end()
    return message_chunk_to_message(chunks[0] + chunks[1:] if chunks[1:] else chunks[0])
