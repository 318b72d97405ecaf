from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, Self
from zoneinfo import ZoneInfo

from runner.core.errors import suggest
from runner.core.times import parse_time
from runner.kinds.fields import (
    ANY,
    TEXT,
    WORDS,
    Declared,
    KeyPath,
    Schema,
    Type,
    choice,
    declare,
    is_template,
    list_of,
    mapping_of,
    one_or_more,
    record,
)
from runner.kinds.source import Source
from runner.language.cases import repeated_names, wrong_inputs
from runner.language.document import Document
from runner.language.file import File
from runner.language.mounts import family, mounted, mounts_of
from runner.language.replies import REPLIES, Reply
from runner.language.repo import Repo
from runner.language.stand_ins import (
    DECISION,
    EVENT,
    ITEM,
    SOURCE_STAND_IN,
    TOOL_RESULT,
    Decision,
    Feeds,
    Outage,
    ToolResult,
    event_time,
    names_of,
    tool_of,
)
from runner.language.validation import Problem, check_value
from runner.language.workflow import Workflow

_DATE = Type({"type": "string", "pattern": r"^[2-8]\d{3}-\d\d-\d\d$", "title": "a date such as 2027-01-04"})
_TIME = Type({"type": "string", "pattern": r"^([01]\d|2[0-3]):[0-5]\d$", "title": "a time such as 07:00"})
_SENT = {"description": "Node to what its model was sent: one text for each call. For an `http` node, its requests."}
_PATH = {"description": "Each `node.port` that a value left by, and each other node that ran, in any order."}
# Spelled out, since importing the record would add a twentieth to every lint. A test holds the two together.
RECORD_FIELDS = """
    version id workflow schedule trigger thread inputs labels attempt due started finished commit dirty status reason
    answer output outputs decisions calls tool_calls steps memory approvals unanswered_calls cost_usd input_tokens
    output_tokens reasoning_tokens warnings error waiting deliveries actions
""".split()  # noqa: SIM905 - as a list it would take a line for each
_EXPECT = Type(
    {
        "type": "object",
        "properties": {name: {} for name in RECORD_FIELDS} | {"sent": _SENT, "path": _PATH},
        "additionalProperties": False,
        "minProperties": 1,
    }
)


class Trial(Declared):
    """One run, and what is expected of it."""

    inputs: dict[str, Any] = declare(mapping_of(ANY), "The workflow's inputs.", default={})
    thread: str | None = declare(WORDS, "The conversation that agents with `history` continue.", default=None)
    date: str | None = declare(
        _DATE, "The run's date. By default, it is 2027-01-04, or the day after the run before.", default=None
    )
    time: str = declare(_TIME, "The run's time of day.", default="07:00")
    timezone: str | None = declare(
        WORDS, "The IANA time zone of `date` and `time`. By default, it is the repo's.", default=None
    )
    now: str | None = declare(
        WORDS, "The present moment. An item that is dated after it counts as being in the future.", default=None
    )
    schedule: str | None = declare(
        WORDS, "The name that templates get as `run.schedule`. The schedule's file is not read.", default=None
    )
    replies: dict[str, tuple[Reply, ...]] = declare(
        REPLIES,
        "The model's replies, by node. Each call takes the node's first unused reply that fits, and the run fails if"
        " none is left. Plain text is short for `{text: ...}`. A file for `--script` has the same form.",
        default={},
    )
    sources: dict[str, tuple[dict[str, Any], ...] | Outage | Feeds] = declare(
        mapping_of(SOURCE_STAND_IN),
        "The items to read, by the name of a `fetch` node, or by a source's name or address. An item needs a `title`,"
        " and its `full_text` stands in for its article. Give a `sql` source plain rows, and a `calendar` events with"
        " a `start` such as `09:15`. `{error: TEXT}` makes the source fail.",
        default={},
    )
    tools: dict[str, tuple[ToolResult, ...]] = declare(
        mapping_of(one_or_more(TOOL_RESULT)),
        "The results of tool calls, by the name that the model calls. Each result is used once.",
        default={},
    )
    http: dict[str, tuple[ToolResult, ...]] = declare(
        mapping_of(one_or_more(TOOL_RESULT)),
        "The replies to requests, by `http` node. Each reply is used once.",
        default={},
    )
    approvals: dict[str, tuple[Decision, ...]] = declare(
        mapping_of(one_or_more(DECISION)),
        "A person's answers, by node. If none is left, the run stays waiting.",
        default={},
    )
    memory: Outage | None = declare(record(Outage), "Makes every memory write fail.", default=None)
    recalled: dict[str, tuple[str, ...]] = declare(
        mapping_of(one_or_more(TEXT)), "What each `memory` node recalls, as one text for each visit.", default={}
    )
    stories: dict[str, dict[str, str]] = declare(
        mapping_of(mapping_of(choice("told", "rising", "steady", "fading"))),
        "By `rank` node and then by title, whether a story was `told` before, or is `rising`, `steady` or `fading`.",
        default={},
    )
    expect: dict[str, Any] = declare(
        _EXPECT,
        "What the run's record must hold. Two more keys are allowed. `sent` gives, by node, the text of each model"
        " call or HTTP request. `path` lists, in any order, each `node.port` that a value left by and each other node"
        " that ran.",
    )


class Case(Trial):
    name: str = declare(WORDS, "A name that says what the case shows.")
    then: tuple[Trial, ...] = declare(
        list_of(record(Trial)),
        "Later runs, which take the same fields except `name`. They share the case's memory, threads and seen items,"
        " but not its stand-ins.",
        default=[],
    )


class Tests(File):
    """Tests run a workflow offline, on scripted replies.

    They are in `workflows/NAME.tests.yaml`, or in `tests.yaml` in the workflow's own folder.

    Each case has an empty ledger of its own. It reads no `.env` and ignores `CRONOGRAPH_MODEL`, and the secrets of its
    sources and tools need not be set. Name a node inside a mount as `mount/node`.

    **Stand-ins.** A case's `sources`, `tools` and `http` stand in for the outside world. Where it gives none:

    - Local files, feeds, calendars and databases are read. A `runs` source sees only the case's own runs.
    - Any other source fails the case, and so does an `http` node.
    - The `knowledge`, `workflows` and `python` tools run, and so does `sql` on a file. Python has no sandbox.
    - An `mcp` tool, or `sql` on a URL, fails the case if the model calls it.
    - A small local model, such as the one that ranks by meaning, runs. It is downloaded first if need be.

    **Expectations.** In `expect`, a mapping matches if the keys that it names match, and `null` also matches a missing
    key. A list must match element by element. A run that fails or is left waiting fails its case, unless `status`,
    `error` or `waiting` expects that.

    A text or a list can instead be given the matchers `contains`, `not_contains`, `in_order`, `pattern` and `length`.
    The first two take one value or a list of them. On a list, they look inside each element.
    """

    cases: tuple[Case, ...] = declare(
        list_of(record(Case), at_least=1), "The cases. The whole file may also be just this list."
    )

    @classmethod
    def schema(cls) -> Schema:
        whole = super().schema()
        whole["properties"]["cases"] = {"$ref": "#/$defs/cases"}
        cases = {"description": cls.fields()["cases"].doc, **cls.fields()["cases"].type.schema}
        return {"if": {"type": "array"}, "then": {"$ref": "#/$defs/cases"}, "else": whole, "$defs": {"cases": cases}}

    @classmethod
    def of(cls, name: str, document: Document) -> Self:
        data = {"cases": document.data} if isinstance(document.data, list) else document.data
        return cls.build(data, name=name, document=document)

    @property
    def _top(self) -> KeyPath:
        return () if isinstance(self.document.data, list) else ("cases",)

    def trials(self, place: int) -> list[tuple[KeyPath, Trial]]:
        """The runs of one case, each with its place in the file."""
        case, at = self.cases[place], (*self._top, place)
        return [(at, case), *(((*at, "then", number), trial) for number, trial in enumerate(case.then))]

    def _all_trials(self) -> Iterator[tuple[KeyPath, Trial]]:
        return (pair for place in range(len(self.cases)) for pair in self.trials(place))

    def problems(self) -> Iterator[Problem]:
        yield from repeated_names([case.name for case in self.cases], self._top)
        for at, trial in self._all_trials():
            yield from _wrong_times(trial, at)

    def check_against(self, workflow: Workflow, repo: Repo) -> Iterator[Problem]:
        """What names something that is not there. The workflow and all that it mounts must lint clean."""
        members = list(family(repo, workflow))
        tools = {name for member in members for name in member.tools}
        sources = {name for member in members for name in _source_names(member)}
        for at, trial in self._all_trials():
            yield from wrong_inputs(workflow, trial.inputs, at)
            for section, path, kind in _named_nodes(trial):
                if fault := no_such_node(repo, workflow, path, kind):
                    yield Problem((*at, *section, path), *fault, on_key=True)
            # What a template gives is known only in the run, which reports a stand-in that it did not use.
            for key in () if any(map(is_template, sources)) else trial.sources:
                if key not in sources and no_such_node(repo, workflow, key, "fetch"):
                    hint = suggest(key, sources | set(_of_kind(workflow, "fetch")), "fetch nodes and sources")
                    yield Problem((*at, "sources", key), f"There is no fetch node or source {key!r}.", hint, True)
            for key, entries in trial.sources.items():
                if isinstance(entries, Feeds):
                    yield from _wrong_feeds(entries, (*at, "sources", key, "feeds"))
                    continue
                nouns = {source.counted_as for source in _stood_in_for(key, trial, members)}
                for place, entry in enumerate(() if isinstance(entries, Outage) or "row" in nouns else entries):
                    yield from wrong_entry(entry, "event" in nouns, (*at, "sources", key, place))
            for key in trial.tools:
                if tool_of(key, tools) is None:
                    yield Problem((*at, "tools", key), f"No tool offers {key!r}.", suggest(key, tools, "tools"), True)


def _wrong_times(trial: Trial, at: KeyPath) -> Iterator[Problem]:
    yield from _unparsed(trial.date, date.fromisoformat, (*at, "date"))
    yield from _unparsed(trial.now, parse_time, (*at, "now"))
    try:
        ZoneInfo(trial.timezone or "UTC")
    except (KeyError, ValueError, OSError):
        yield Problem((*at, "timezone"), f"{trial.timezone!r} is not an IANA time zone such as Europe/Berlin.")


def _wrong_feeds(stand_in: Feeds, at: KeyPath) -> Iterator[Problem]:
    for name, entries in stand_in.feeds.items():
        for place, entry in enumerate(() if isinstance(entries, Outage) else entries):
            yield from wrong_entry(entry, False, (*at, name, place))


def wrong_entry(entry: dict[str, Any], is_event: bool, at: KeyPath) -> Iterator[Problem]:
    if problems := check_value(EVENT if is_event else ITEM, entry, "This event" if is_event else "This item"):
        yield from (replace(problem, at=(*at, *problem.at)) for problem in problems)
        return
    yield from _unparsed(entry.get("published"), parse_time, (*at, "published"))
    for key in ("start", "end") if is_event else ():
        yield from _unparsed(entry.get(key), partial(event_time, day=date.min), (*at, key), "a time such as 09:15, or ")


def _unparsed(text: str | None, parse: Callable[[str], object], at: KeyPath, also: str = "") -> Iterator[Problem]:
    try:
        if text is not None:
            parse(text)
    except (ValueError, OverflowError):
        yield Problem(at, f"{text!r} is not {also}a date such as 2027-01-04.")


def _stood_in_for(key: str, trial: Trial, members: list[Workflow]) -> Iterator[Source]:
    """A node's stand-in goes to the first of its sources that has none of its own."""
    for name, node in (pair for member in members for pair in member.nodes.items()):
        sources = getattr(node, "sources", ()) if node.reads_sources else ()
        if not isinstance(sources, str):
            yield from (source for source in sources if key in names_of(source))
            if name == key.rpartition("/")[2]:
                yield from [source for source in sources if not set(names_of(source)) & trial.sources.keys()][:1]


def _named_nodes(trial: Trial) -> Iterator[tuple[KeyPath, str, str]]:
    yield from ((("replies",), path, "model node") for path in trial.replies)
    yield from ((("approvals",), path, "approval") for path in trial.approvals)
    yield from ((("http",), path, "http node") for path in trial.http)
    yield from ((("recalled",), path, "memory node") for path in trial.recalled)
    yield from ((("stories",), path, "rank node") for path in trial.stories)
    for key, kind in (("outputs", "node"), ("decisions", "node"), ("sent", "model or http node")):
        if isinstance(expected := trial.expect.get(key), dict):
            yield from ((("expect", key), path, kind) for path in expected)


def _of_kind(workflow: Workflow, kind: str) -> list[str]:
    return [name for name in workflow.nodes if _is_of_kind(workflow, name, kind)]


def _is_of_kind(workflow: Workflow, name: str, kind: str) -> bool:
    node = workflow.nodes[name]
    is_a = {
        "model node": bool({"model", "call"} & node.fields().keys()),
        "approval": workflow.asks_a_person(name),
        "fetch": node.reads_sources,
        f"{node.type} node": True,
    }
    is_a |= {"http node": node.sends_requests, "model or http node": is_a["model node"] or node.sends_requests}
    return is_a.get(kind, kind == "node")


def no_such_node(repo: Repo, workflow: Workflow, path: str, kind: str) -> tuple[str, str] | None:
    """A message and a hint, unless a path such as `mount/node` leads to a node of this kind."""
    *mounts, name = path.split("/")
    for mount in mounts:
        if mount not in mounts_of(workflow):
            return f"{workflow.name!r} has no mount {mount!r}.", suggest(mount, mounts_of(workflow), "mounts")
        workflow = mounted(repo, workflow, mount)
    if name in workflow.nodes and _is_of_kind(workflow, name, kind):
        return None
    known = _of_kind(workflow, kind)
    inside = f"A node inside it is written {path}/NODE." if name in mounts_of(workflow) else ""
    return f"{workflow.name!r} has no {kind} {name!r}.", inside or suggest(name, known, f"{kind}s")


def _source_names(workflow: Workflow) -> Iterator[str]:
    for node in workflow.nodes.values():
        sources = getattr(node, "sources", ()) if node.reads_sources else ()
        yield from [sources] if isinstance(sources, str) else (name for one in sources for name in names_of(one))
