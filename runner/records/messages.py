"""What a run's models were sent and what they replied, as `runs show --messages --json` prints it."""

import functools
from dataclasses import asdict, dataclass, field
from typing import Any

from runner.content.values import Value


@dataclass(frozen=True)
class ToolRequest:
    id: str
    """The provider's id for the call."""
    tool: str
    """The name that the model called."""
    args: Value
    """The arguments. They are text if the model did not write a JSON object."""


@dataclass(frozen=True)
class ToolUse(ToolRequest):
    result: str | None = None
    """What the tool gave, or null if the call was never made."""
    failed: bool = False
    """Whether the call failed."""


@dataclass(frozen=True)
class Message:
    role: str
    """One of `system`, `user`, `assistant` and `tool`."""
    text: str
    """The message's text."""
    tool_calls: list[ToolRequest] = field(default_factory=list)
    """The tools that the model asked for in this message."""
    tool_call_id: str | None = None
    """In a `tool` message, the id of the call that it answers."""


@dataclass(frozen=True)
class CallError:
    kind: str
    """The kind of error, such as `model` or `timeout`."""
    message: str
    """What went wrong."""
    status: int | None = None
    """The provider's HTTP status, if it gave one."""
    transient: bool = False
    """Whether another try might succeed."""


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """One call to a model."""

    number: int
    """The call's number, from 1, in the order in which the run's calls began."""
    node: str
    """The node that made the call."""
    task: int | None
    """The number, from 1, of the worker's task or of the item of a `summarise`. It is null for other calls."""
    step: str
    """An id that the calls of one visit to a node share."""
    key: str
    """An id that all the tries at one call share."""
    attempt: int
    """The attempt of the run that made the call."""
    superseded: bool
    """Whether a later attempt did this step again."""
    model: str
    """The model that was called."""
    batched: bool
    """Whether the call was made in a batch."""
    prompt: list[Message]
    """The messages that the model was sent."""
    reply: str | None
    """The text of the reply, or null if the call failed or is under way."""
    stop: str | None = None
    """How the reply ended: `done`, `cut`, `filtered` or `broken`."""
    tool_calls: list[ToolUse] = field(default_factory=list)
    """The tools that the reply asked for, with their results."""
    error: CallError | None = None
    """Why the call failed, or null."""
    input_tokens: int = 0
    """The tokens that were sent."""
    output_tokens: int = 0
    """The tokens that the model wrote."""
    cost_usd: float | None = None
    """What the call cost in US dollars, or null if that is not known."""


@dataclass(frozen=True, kw_only=True)
class Story:
    """An item that a `summarise`, or the task of a map, wrote about."""

    node: str
    """The node that wrote about the item."""
    step: str
    """The id of that visit to the node."""
    task: int
    """The item's number in that visit, from 1."""
    title: str
    """The item's title."""
    url: str | None
    """The item's link, or null."""
    source: str
    """The name of the item's source."""
    summary: str
    """What was written about the item."""
    checked: str | None
    """`passed` if the summary passed its check, and `quoted` if the text is quoted instead. It is null in a `map`."""
    quoted_because: str | None
    """Why the text is quoted, or null."""
    source_text: str
    """The text that the summary was checked against."""
    calls: list[int]
    """The numbers of the calls that drafted or judged the summary."""
    written_by: int | None
    """The number of the call whose reply is the summary."""


@dataclass(frozen=True)
class Transcript:
    messages: list[Exchange]
    """Each call to a model."""
    stories: list[Story]
    """Each item that a `summarise`, or a task of a `map`, wrote about."""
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
