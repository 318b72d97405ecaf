"""Scripted replies, as `--script` and a workflow's tests spell them."""

from pathlib import Path
from typing import Any

from runner.core.errors import Refused
from runner.kinds.fields import ANY, TEXT, WORDS, Declared, Type, choice, declare, integer, list_of, mapping_of, record
from runner.language.document import read_document
from runner.language.validation import check_value


class ScriptedUsage(Declared):
    input_tokens: int = declare(integer(0, 10**9), "Cached ones included.", default=0)
    output_tokens: int = declare(integer(0, 10**9), "Reasoning included.", default=0)
    reasoning_tokens: int = declare(integer(0, 10**9), "Output tokens that went on thinking.", default=0)
    cached_tokens: int = declare(integer(0, 10**9), "Input tokens that were read from the provider's cache.", default=0)


class ScriptedCall(Declared):
    tool: str = declare(WORDS, "The name that the model calls.")
    args: dict[str, Any] = declare(mapping_of(ANY), "Its arguments.", default={})


_ERROR = Type(
    {"if": {"type": "string"}, "then": choice("timeout", "unreachable").schema, "else": integer(400, 599).schema},
    lambda value: value if isinstance(value, str) else int(value),
)


class Reply(Declared):
    when: str | None = declare(
        Type({"type": ["string", "number"]}, str), "Use it only if this occurs in the messages sent.", default=None
    )
    text: str | None = declare(TEXT, "Plain text.", default=None)
    data: Any = declare(ANY, "For an agent with `output_schema`.", default=None)
    verdict: Any = declare(ANY, "For a grader: `pass` or `revise`.", default=None)
    feedback: Any = declare(ANY, "With `verdict`.", default=None)
    branch: Any = declare(ANY, "For a router.", default=None)
    tasks: Any = declare(ANY, "For a supervisor: a list of `{task, worker}`.", default=None)
    steps: Any = declare(ANY, "For a planner: a list of steps.", default=None)
    tool: str | None = declare(WORDS, "Call this tool.", default=None)
    args: dict[str, Any] = declare(mapping_of(ANY), "With `tool`.", default={})
    calls: tuple[ScriptedCall, ...] = declare(
        list_of(record(ScriptedCall)), "Call these tools in one turn.", default=[]
    )
    stop: str | None = declare(choice("cut", "filtered"), "End as at `max_tokens`, or by a filter.", default=None)
    error: int | str | None = declare(
        _ERROR, "Fail with this HTTP status, `timeout` or `unreachable`. `text` is what is said.", default=None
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
