from collections.abc import Iterator
from typing import Any

from runner.core.errors import suggest
from runner.kinds.fields import (
    ANY,
    FLAG,
    NAME,
    TEXT,
    USD,
    WORDS,
    Declared,
    KeyPath,
    Type,
    declare,
    list_of,
    mapping_of,
    one_or_more,
    record,
)
from runner.language.cases import repeated_names, wrong_inputs
from runner.language.file import File
from runner.language.mounts import family
from runner.language.repo import Repo
from runner.language.stand_ins import ITEM
from runner.language.tests import no_such_node, wrong_entry
from runner.language.validation import Problem
from runner.language.workflow import Workflow

_SHARE = Type({"type": "number", "minimum": 0, "maximum": 1}, float)
_SECONDS = Type({"type": "number", "minimum": 0}, float)
_ANSWER = Type({"type": ["string", "number", "boolean", "object", "array"]})


class Reference(Declared):
    query: str = declare(WORDS, "A query that gives the right rows.")
    tool: str | None = declare(WORDS, "The `sql` tool that runs the query, if the workflow has several.", default=None)
    ordered: bool = declare(FLAG, "Whether the order of the rows counts.", default=False)


class Example(Declared):
    """A case is one run of the workflow, with the checks on its answer."""

    constraints = {  # noqa: RUF012 - a ClassVar
        "anyOf": [{"required": [key]} for key in ("exact", "pattern", "sql", "refusal", "criteria", "absent")]
    }

    name: str = declare(WORDS, "A name that says what the case asks.")
    inputs: dict[str, Any] = declare(mapping_of(ANY), "The workflow's inputs.", default={})
    sources: dict[str, tuple[dict[str, Any], ...]] = declare(
        mapping_of(list_of(Type(ITEM))),
        "The items of each `fetch` node. A case that has these reads no source, and is wrong if its run has a"
        " warning. The judge sees the items too.",
        default={},
    )
    output: str | None = declare(NAME, "The output node to grade in place of the answer.", default=None)
    absent: tuple[str, ...] | None = declare(
        one_or_more(WORDS), "Text that must not occur in the answer, whatever its capitals and spacing.", default=None
    )
    exact: Any = declare(_ANSWER, "The whole answer, as text or as structured data.", default=None)
    pattern: str | None = declare(
        WORDS, "A regular expression that must be found in the answer.", "pattern", default=None
    )
    sql: Reference | None = declare(
        record(Reference, short_for="query"),
        "A query that must give the same rows as the agent's last query. Column names do not count, nor does the"
        " order of up to six columns.",
        default=None,
    )
    refusal: bool | None = declare(
        FLAG, "With `true`, the answer must decline. With `false`, it must not.", default=None
    )
    criteria: str | None = declare(
        WORDS,
        "What the judge must find true of the answer. The case is wrong if the judge gives no valid verdict.",
        default=None,
    )
    complaints: tuple[str, ...] = declare(
        list_of(TEXT), "What readers said of an earlier answer. The judge is shown it.", default=[]
    )


class Thresholds(Declared):
    accuracy: float = declare(_SHARE, "The share of cases that must be right, from 0 to 1.", default=1)
    seconds: float | None = declare(
        _SECONDS, "The longest that any case may take. The first case's time includes loading the model.", default=None
    )
    cost_usd: float | None = declare(
        USD,
        "The most that a case may cost on average, without the judge. An unknown cost misses this threshold.",
        default=None,
    )


class Eval(File):
    """An eval grades a workflow on a real model.

    It is in `workflows/NAME.eval.yaml`, or in `eval.yaml` in the workflow's own folder.

    A case is right if its run gives an answer and every check that it names holds. Cases run one at a time, and each
    starts with no memory and no seen items. If a case reaches an approval, the draft is graded and the run is
    cancelled.

    The runs are recorded with the trigger `eval`, and the judge's calls as runs of `NAME.eval`. In a file for
    `--script`, the judge's node is `eval-judge`.
    """

    judge: str | None = declare(
        WORDS,
        "The model that judges. By default, it is the one given as `--model`, or else `default`.",
        "model",
        default=None,
    )
    refusal_pattern: str | None = declare(
        WORDS,
        "A regular expression that marks an answer as a refusal. Without one, the judge decides.",
        "pattern",
        default=None,
    )
    thresholds: Thresholds = declare(record(Thresholds), "The eval fails if any of these is missed.", default={})
    cases: tuple[Example, ...] = declare(list_of(record(Example), at_least=1), "The cases to run and grade.")

    def problems(self) -> Iterator[Problem]:
        yield from repeated_names([case.name for case in self.cases], ("cases",))

    def check_against(self, workflow: Workflow, repo: Repo) -> Iterator[Problem]:
        """What names something that is not there. The workflow and all that it mounts must lint clean."""
        databases = sql_tools(repo, workflow)
        for place, case in enumerate(self.cases):
            yield from wrong_inputs(workflow, case.inputs, ("cases", place))
            yield from _wrong_nodes(case, workflow, repo, ("cases", place))
            if case.sql is None:
                continue
            at, tool = ("cases", place, "sql"), case.sql.tool
            if tool and tool not in databases:
                yield Problem((*at, "tool"), f"There is no sql tool {tool!r}.", suggest(tool, databases, "sql tools"))
            elif not databases:
                yield Problem(at, f"{workflow.name!r} has no sql tool to run this query.", on_key=True)
            elif not tool and len(databases) > 1:
                message = f"{workflow.name!r} has several sql tools: {', '.join(databases)}."
                yield Problem(at, message, "Name one, as in `sql: {tool: NAME, query: ...}`.", on_key=True)


def _wrong_nodes(case: Example, workflow: Workflow, repo: Repo, at: KeyPath) -> Iterator[Problem]:
    for path, items in case.sources.items():
        if wrong := no_such_node(repo, workflow, path, "fetch"):
            yield Problem((*at, "sources", path), *wrong, on_key=True)
        for number, item in enumerate(items):
            yield from wrong_entry(item, False, (*at, "sources", path, number))
    outputs = [name for name, node in workflow.nodes.items() if node.is_output]
    if case.output and case.output not in outputs:
        message = f"{workflow.name!r} has no output {case.output!r}."
        yield Problem((*at, "output"), message, suggest(case.output, outputs, "outputs"))


def sql_tools(repo: Repo, workflow: Workflow) -> dict[str, tuple[Any, Workflow]]:
    """By name, each with the workflow that declares it. Mounted ones count, and the outermost keeps a shared name."""
    members = reversed(list(family(repo, workflow)))
    return {name: (tool, member) for member in members for name, tool in member.tools.items() if tool.runs_sql}
