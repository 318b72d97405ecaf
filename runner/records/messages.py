"""What a run's models were sent and what they replied, as `runs show --messages --json` prints it."""

import functools
from dataclasses import asdict, dataclass, field
from typing import Any

from runner.content.values import Value


@dataclass(frozen=True)
class ToolRequest:
    id: str
    tool: str
    args: Value
    """Text if the model did not write a JSON object."""


@dataclass(frozen=True)
class ToolUse(ToolRequest):
    result: str | None = None
    """None if the call was never made."""
    failed: bool = False


@dataclass(frozen=True)
class Message:
    role: str
    """`system`, `user`, `assistant` or `tool`."""
    text: str
    tool_calls: list[ToolRequest] = field(default_factory=list)
    tool_call_id: str | None = None


@dataclass(frozen=True)
class CallError:
    kind: str
    message: str
    status: int | None = None
    """The provider's HTTP status, if it gave one."""
    transient: bool = False


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """One call to a model."""

    number: int
    """From 1, in the order in which the run's calls began."""
    node: str
    task: int | None
    """From 1: the task of a fan-out, or the item of a `summarise`."""
    step: str
    key: str
    """The same for each try at one call."""
    attempt: int
    superseded: bool
    """Whether a later attempt took its step again."""
    model: str
    batched: bool
    prompt: list[Message]
    reply: str | None
    """None if the call failed or is under way."""
    stop: str | None = None
    """`done`, `cut`, `filtered` or `broken`."""
    tool_calls: list[ToolUse] = field(default_factory=list)
    error: CallError | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None


@dataclass(frozen=True, kw_only=True)
class Story:
    """An item that a `summarise`, or the task of a map, wrote about."""

    node: str
    step: str
    task: int
    title: str
    url: str | None
    source: str
    summary: str
    checked: str | None
    """`passed` or `quoted`. None for the task of a map."""
    quoted_because: str | None
    source_text: str
    """What its summary was checked against."""
    calls: list[int]
    """The numbers of its drafts and of the calls that judged them."""
    written_by: int | None
    """The number of the call whose reply is the summary."""


@dataclass(frozen=True)
class Transcript:
    messages: list[Exchange]
    stories: list[Story]
    messages_note: str | None
    """Why there are no messages, or why some are missing."""

    @functools.cached_property
    def _continued(self) -> dict[int, Exchange]:
        continued: dict[int, Exchange] = {}
        met: dict[tuple[str, int | None], list[Exchange]] = {}
        for call in self.messages:
            same = met.setdefault((call.step, call.task), [])
            shorter = (one for one in reversed(same) if 0 < len(one.prompt) < len(call.prompt))
            if earlier := next((one for one in shorter if call.prompt[: len(one.prompt)] == one.prompt), None):
                continued[call.number] = earlier
            same.append(call)
        return continued

    def continuation(self, call: Exchange) -> tuple[Exchange | None, list[Message]]:
        """The call whose prompt this one's starts with, as in a tool loop or a revision, and the rest of it."""
        earlier = self._continued.get(call.number)
        return earlier, call.prompt[len(earlier.prompt) if earlier else 0 :]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
