"""A workflow's tests file."""

from collections.abc import Iterator
from datetime import date
from typing import Any, Self

from runner.base.errors import suggest
from runner.base.times import parse_time
from runner.kinds.fields import (
    ANY,
    WORDS,
    Declared,
    KeyPath,
    Schema,
    Type,
    declare,
    is_template,
    list_of,
    mapping_of,
    one_or_more,
    record,
)
from runner.kinds.node import ModelNode, Node
from runner.kinds.nodes.approval import Approval
from runner.kinds.nodes.fetch import Fetch
from runner.spec.cases import repeated_names, wrong_inputs
from runner.spec.document import Document
from runner.spec.file import File
from runner.spec.mounts import family, mounted, mounts_of
from runner.spec.replies import REPLIES, Reply
from runner.spec.repo import Repo
from runner.spec.stand_ins import (
    DECISION,
    SOURCE_STAND_IN,
    TOOL_RESULT,
    Decision,
    Outage,
    ToolResult,
    names_of,
    tool_of,
)
from runner.spec.validation import Problem
from runner.spec.workflow import Workflow

_DATE = Type({"type": "string", "pattern": r"^[2-8]\d{3}-\d\d-\d\d$", "title": "a date such as 2027-01-04"})
_TIME = Type({"type": "string", "pattern": r"^([01]\d|2[0-3]):[0-5]\d$", "title": "a time such as 07:00"})
_SENT = {"description": "Node to what its model was sent: one text for each call."}
# Spelled out, since importing the record would add a twentieth to every lint. A test holds the two together.
RECORD_FIELDS = """
    version id workflow schedule trigger thread inputs attempt due started finished commit dirty status reason answer
    output outputs decisions calls tool_calls steps memory approvals unanswered_calls cost_usd input_tokens
    output_tokens warnings error waiting deliveries
""".split()  # noqa: SIM905 - as a list it would take a line for each
_EXPECT = Type(
    {
        "type": "object",
        "properties": {name: {} for name in RECORD_FIELDS} | {"sent": _SENT},
        "additionalProperties": False,
        "minProperties": 1,
    }
)


class Trial(Declared):
    """One run, and what is expected of it."""

    inputs: dict[str, Any] = declare(mapping_of(ANY), "The workflow's inputs.", default={})
    thread: str | None = declare(WORDS, "The conversation that agents with `history` continue.", default=None)
    date: str | None = declare(_DATE, "`run.date`. Default: 2027-01-04, or a day after the run before.", default=None)
    time: str = declare(_TIME, "`run.time`.", default="07:00")
    replies: dict[str, tuple[Reply, ...]] = declare(REPLIES, "Node to its model's replies.", default={})
    sources: dict[str, tuple[dict[str, Any], ...] | Outage] = declare(
        mapping_of(SOURCE_STAND_IN), "A fetch node, or a source's name or address, to items or an error.", default={}
    )
    tools: dict[str, tuple[ToolResult, ...]] = declare(
        mapping_of(one_or_more(TOOL_RESULT)), "The name that a model calls, to the results of its calls.", default={}
    )
    approvals: dict[str, tuple[Decision, ...]] = declare(
        mapping_of(one_or_more(DECISION)), "Node to its answers. With none left, the run stays waiting.", default={}
    )
    memory: Outage | None = declare(record(Outage), "Makes every memory write fail.", default=None)
    expect: dict[str, Any] = declare(_EXPECT, "Matched against the run's record.")


class Case(Trial):
    name: str = declare(WORDS, "What the case shows.")
    then: tuple[Trial, ...] = declare(
        list_of(record(Trial)), "Later runs, which share its memory, threads and seen items.", default=[]
    )


class Tests(File):
    """Cases that run a workflow offline, on scripted replies."""

    cases: tuple[Case, ...] = declare(list_of(record(Case), at_least=1), "The file may also be only this list.")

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
                if fault := _no_such_node(repo, workflow, path, kind):
                    yield Problem((*at, *section, path), *fault, on_key=True)
            # What a template gives is known only in the run, which reports a stand-in that it did not use.
            for key in () if any(map(is_template, sources)) else trial.sources:
                if key not in sources and _no_such_node(repo, workflow, key, Fetch):
                    hint = suggest(key, sources | set(_of_kind(workflow, Fetch)), "fetch nodes and sources")
                    yield Problem((*at, "sources", key), f"There is no fetch node or source {key!r}.", hint, True)
            for key in trial.tools:
                if tool_of(key, tools) is None:
                    yield Problem((*at, "tools", key), f"No tool offers {key!r}.", suggest(key, tools, "tools"), True)


def _wrong_times(trial: Trial, at: KeyPath) -> Iterator[Problem]:
    times: list[tuple[KeyPath, Any, Any]] = [(("date",), trial.date, date.fromisoformat)]
    for key, items in trial.sources.items():
        for place, item in enumerate(() if isinstance(items, Outage) else items):
            times.append((("sources", key, place, "published"), item.get("published"), parse_time))
    for where, text, parse in times:
        try:
            if text is not None:
                parse(text)
        except (ValueError, OverflowError):
            yield Problem((*at, *where), f"{text!r} is not a date such as 2027-01-04.")


def _named_nodes(trial: Trial) -> Iterator[tuple[KeyPath, str, type[Node]]]:
    yield from ((("replies",), path, ModelNode) for path in trial.replies)
    yield from ((("approvals",), path, Approval) for path in trial.approvals)
    for key, kind in (("outputs", Node), ("decisions", Node), ("sent", ModelNode)):
        if isinstance(expected := trial.expect.get(key), dict):
            yield from ((("expect", key), path, kind) for path in expected)


def _of_kind(workflow: Workflow, kind: type[Node]) -> list[str]:
    return [name for name, node in workflow.nodes.items() if isinstance(node, kind)]


def _no_such_node(repo: Repo, workflow: Workflow, path: str, kind: type[Node]) -> tuple[str, str] | None:
    """A message and a hint, unless a path such as `mount/node` leads to a node of this kind."""
    *mounts, name = path.split("/")
    for mount in mounts:
        if mount not in mounts_of(workflow):
            return f"{workflow.name!r} has no mount {mount!r}.", suggest(mount, mounts_of(workflow), "mounts")
        workflow = mounted(repo, workflow, mount)
    if name in (known := _of_kind(workflow, kind)):
        return None
    what = {ModelNode: "model node", Approval: "approval"}.get(kind, "node")
    inside = f"A node inside it is written {path}/NODE." if name in mounts_of(workflow) else ""
    return f"{workflow.name!r} has no {what} {name!r}.", inside or suggest(name, known, f"{what}s")


def _source_names(workflow: Workflow) -> Iterator[str]:
    for node in workflow.nodes.values():
        if isinstance(node, Fetch):
            if isinstance(node.sources, str):
                yield node.sources
            else:
                yield from (name for source in node.sources for name in names_of(source))
