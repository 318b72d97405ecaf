"""The keys under which records are stored. They are part of the stored format, so a field's name can change alone."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from runner.records.identity import Traits
from runner.records.messages import CallError, ToolRequest
from runner.records.run import Failure, Notice, ToolCall
from runner.records.steps import Step

T = TypeVar("T")


class Codec(Generic[T]):
    def __init__(self, kind: Callable[..., T], keys: str, **renamed: str) -> None:
        """`keys` are all that is stored, in order. `renamed` gives the field of a key that has another name."""
        self.kind, self.fields = kind, {key: renamed.get(key, key) for key in keys.split()}

    def encode(self, record: T) -> dict[str, Any]:
        return {key: getattr(record, field) for key, field in self.fields.items()}

    def decode(self, stored: Mapping[str, Any] | Sequence[Any]) -> T:
        pairs = stored.items() if isinstance(stored, Mapping) else zip(self.fields, stored, strict=True)
        return self.kind(**{self.fields[key]: value for key, value in pairs})


STEP = Codec(
    Step,
    """port value tasks decisions kept note verdict asked remember memory planned dropped merged passed_over fetched
    trouble quotes key node kind scope position shown origin received noted_by lacked warnings failed redo started
    seconds fallbacks""",
    trouble="branch_error",
)
TOOL_CALL = Codec(ToolCall, "node tool args result failed seconds")
TOOL_REQUEST = Codec(ToolRequest, "id tool args")
CALL_ERROR = Codec(CallError, "kind message status transient")
FAILURE = Codec(Failure, "node kind message")
NOTICE = Codec(Notice, "node message")
TRAITS = Codec(Traits, "source id link path title date text own_link alone stamped")
"""Stored as a list of its values."""
