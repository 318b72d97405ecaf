"""Scripted replies, as `--script` and a workflow's tests spell them."""

from pathlib import Path
from typing import Any

from runner.core.errors import Refused
from runner.kinds.fields import ANY, TEXT, WORDS, Declared, Type, choice, declare, integer, list_of, mapping_of, record
from runner.language.document import read_document
from runner.language.validation import check_value


class ScriptedUsage(Declared):
    input_tokens: int = declare(integer(0, 10**9), "The input tokens, including cached ones.", default=0)
    output_tokens: int = declare(integer(0, 10**9), "The output tokens, including those spent on thinking.", default=0)
    reasoning_tokens: int = declare(integer(0, 10**9), "Output tokens that went on thinking.", default=0)
    cached_tokens: int = declare(integer(0, 10**9), "Input tokens that were read from the provider's cache.", default=0)


class ScriptedCall(Declared):
    tool: str = declare(WORDS, "The name that the model calls.")
    args: dict[str, Any] = declare(mapping_of(ANY), "The call's arguments.", default={})


_ERROR = Type(
    {"if": {"type": "string"}, "then": choice("timeout", "unreachable").schema, "else": integer(400, 599).schema},
    lambda value: value if isinstance(value, str) else int(value),
)


class Reply(Declared):
    """A scripted reply stands in for a model's.

    The file that `--script` names gives each node a reply, or a list of replies in order. A case's `replies` are
    written in the same way. Plain text is short for `{text: ...}`.
    """

    when: str | None = declare(
        Type({"type": ["string", "number"]}, str),
        "The reply is used only if this text occurs in the messages sent.",
        default=None,
    )
    text: str | None = declare(TEXT, "A reply in plain text.", default=None)
    data: Any = declare(ANY, "The reply of an agent that has an `output_schema`.", default=None)
    verdict: Any = declare(ANY, "A grader's verdict, which is `pass` or `revise`.", default=None)
    feedback: Any = declare(ANY, "The reason that a grader gives with its `verdict`.", default=None)
    branch: Any = declare(ANY, "The branch that a router chooses.", default=None)
    tasks: Any = declare(ANY, "A supervisor's tasks, as a list of `{task, worker}`.", default=None)
    steps: Any = declare(ANY, "A planner's steps, as a list.", default=None)
    tool: str | None = declare(WORDS, "A tool that the model calls.", default=None)
    args: dict[str, Any] = declare(mapping_of(ANY), "The arguments for `tool`.", default={})
    calls: tuple[ScriptedCall, ...] = declare(
        list_of(record(ScriptedCall)), "Several tools that the model calls in one turn.", default=[]
    )
    stop: str | None = declare(
        choice("cut", "filtered"),
        "Ends the reply early, as `max_tokens` or the provider's content filter would.",
        default=None,
    )
    error: int | str | None = declare(
        _ERROR,
        "Fails the call with an HTTP status, `timeout` or `unreachable`. `text` is then the error's message.",
        default=None,
    )
    usage: ScriptedUsage = declare(record(ScriptedUsage), "The tokens to charge.", default={})

    @property
    def tool_calls(self) -> list[tuple[str, dict[str, Any]]]:
        return [*([(self.tool, self.args)] if self.tool else []), *((call.tool, call.args) for call in self.calls)]

    @property
    def structured(self) -> Any:
        given = {key: getattr(self, key) for key in ("verdict", "feedback", "branch", "tasks", "steps")}
        return self.data if self.data is not None else {k: v for k, v in given.items() if v is not None} or None


_REPLY = Type(
    {"if": {"type": "object"}, "then": Reply.schema(), "else": {"type": ["string", "number"]}},
    lambda value: Reply.build(value if isinstance(value, dict) else {"text": str(value)}),
)
REPLIES = mapping_of(
    Type(
        {"if": {"type": "array"}, "then": {"items": _REPLY.schema}, "else": _REPLY.schema},
        lambda value: tuple(map(_REPLY.convert, value if isinstance(value, list) else [value])),
    )
)


def read_script(path: Path) -> dict[str, tuple[Reply, ...]]:
    document = read_document(path)
    for fault in document.faults:
        raise Refused(f"{path}:{fault.position[0]}: {fault.message}", fault.hint)
    for problem in check_value(REPLIES.schema, document.data or {}, "The script"):
        raise Refused(f"{path}:{document.locate(problem.at)[0]}: {problem.message}", problem.hint)
    replies: dict[str, tuple[Reply, ...]] = REPLIES.convert(document.data or {})
    return replies
