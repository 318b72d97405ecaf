"""One visit to one node, as the ledger keeps it. The record is assembled from these, and a resume reads them back."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, NotRequired, TypedDict

from runner.content.values import Value
from runner.core.errors import ErrorKind


class Remembrance(TypedDict):
    """A memory entry, and where it goes."""

    workflow: str
    segment: str
    scope: str
    history: bool
    retention: int
    text: str
    reply: NotRequired[str | None]
    """If absent, the run's answer is stored as the reply."""
    outside: NotRequired[bool]
    """Whether it may hold text from outside sources."""
    facts: NotRequired[bool]
    """Whether a model is to find its facts."""


class Origin(TypedDict):
    """One source of a `fetch`, or one feed of an OPML file."""

    name: str | None
    address: str | None
    """With its templates filled in, and its secrets not."""
    feed: str | None
    holds: str
    """`row`, `event`, or empty for plain items."""
    error: str | None
    items: list[str]
    """Those that were kept, by `short_handle`."""


class Fetched(TypedDict):
    """How a `fetch` came by its items."""

    written: list[str]
    """Its sources as the file lists them."""
    sources: list[str]
    """Those that it tried, with the feeds of an OPML file in its place."""
    unread: list[str]
    """Each source that failed, with why."""
    limit: int
    origins: NotRequired[list[Origin]]
    own_texts: NotRequired[dict[str, str]]
    """By `short_handle`, what the filters saw of an item whose full text they would have left out."""


class Fallback(TypedDict):
    """A model that answered in place of others."""

    model: str
    failed: list[list[str]]
    """Each model before it, with why it was passed over."""


class Recalled(NamedTuple):
    at: datetime
    run_id: str
    text: str
    reply: str | None


class Answer(NamedTuple):
    approved: bool
    note: str
    edit: list[Value] | None
    """A list of the one value that replaces the candidate, since that may itself be null."""


@dataclass(kw_only=True)
class Outcome:
    """What a node gives: a `value`, and the `port` that it leaves by.

    A `port` of None ends the branch. `decisions` lists words for the run's record, such as the branch that was chosen.
    A plugin sets no other field.
    """

    port: str | None = "out"
    """None ends the branch."""
    value: Value = None
    tasks: list[tuple[str, Value]] = field(default_factory=list)
    """For a fan-out: each task with its worker."""
    decisions: list[str] = field(default_factory=list)
    kept: Value = None
    """What the node wants to know on its next visit, such as a loop's counter."""
    note: str | None = None
    """Feedback on its way to the node that must act on it. None passes on what came in, and empty ends it."""
    verdict: dict[str, str] | None = None
    """The latest grader's, on its way to an approver. None passes on what came in, and empty ends it."""
    asked: str | None = None
    """In a loop: what the model was asked, for the grader to judge by."""
    remember: Remembrance | None = None
    """To be stored if the run ends with an answer."""
    memory: dict[str, str] | None = None
    """The outcome of a memory write."""
    planned: list[tuple[str, str]] = field(default_factory=list)
    """A planner's steps, each with its status."""
    dropped: list[str] = field(default_factory=list)
    """Items that go no further and must not count as seen, by `item_handle`."""
    merged: list[list[str]] = field(default_factory=list)
    """The items of each story that went on as one item. If that one is dropped, they all are."""
    passed_over: list[str] = field(default_factory=list)
    """Items that a `rank` left out. They count as seen even if the run ends empty."""
    fetched: Fetched | None = None
    branch_error: tuple[ErrorKind, str] | None = None
    """The kind and message of a failure that only ended this branch."""
    quotes: bool = False
    """Whether `value` holds fetched text that no model has rewritten."""


@dataclass(kw_only=True)
class Step(Outcome):
    key: str
    """Unique in the run, and the same whenever the run is resumed."""
    node: str
    """With the mounts above it, as in `mount/node`."""
    kind: str = ""
    scope: str
    """The key of the mount's step that it ran under, or empty."""
    position: list[int]
    """Visit and task numbers, outermost mount first. They order a node's steps whatever finished first."""
    shown: bool = False
    """Whether `value` is an output of the node."""
    origin: tuple[str, int] | None = None
    """For a worker: the key of the fan-out's step, and the task's number."""
    received: str | None = None
    """For a node that takes feedback: the key of the step whose value came to its `in`."""
    noted_by: str | None = None
    """The node that sent `note` back. None if it came from outside the mount."""
    lacked: bool = False
    """Whether its input had text withheld from it."""
    warnings: list[str] = field(default_factory=list)
    fallbacks: list[Fallback] = field(default_factory=list)
    """Those of all steps make one warning."""
    failed: bool = False
    redo: list[str] = field(default_factory=list)
    """If the run failed because of it: the keys of the steps that another attempt must take again."""
    started: float = 0
    seconds: float = 0
