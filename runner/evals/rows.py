"""Compares the rows of an agent's last query with those of a reference query."""

import itertools
import json
from collections import Counter
from collections.abc import Sequence

from runner.content.values import Value, plural, shorten
from runner.core.deadline import Deadline
from runner.core.errors import CronographError
from runner.kinds.tool import ToolError
from runner.language.evals import Reference, sql_tools
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.records.run import RunRecord
from runner.sql.rows import Rows
from runner.tools.sql.run import fetch_rows

_MOST_COLUMNS_REORDERED = 6


class RowCheck:
    def __init__(self, repo: Repo, workflow: Workflow, reference: Reference, case: str) -> None:
        """Runs the reference query. Raises CronographError if it cannot serve as one."""
        tools = sql_tools(repo, workflow)
        self._repo, self._ordered, self._name = repo, reference.ordered, reference.tool or next(iter(tools))
        self._tool, self._owner = tools[self._name]
        try:
            self._right = self._fetch(reference.query)
        except ToolError as error:
            raise CronographError(f"The reference query of {case!r} failed: {error}") from error
        if self._right.truncated:
            message = f"The reference query of {case!r} gives more rows than the tool returns."
            raise CronographError(message, "Narrow it, or raise the tool's `max_rows`.")

    def fault(self, record: RunRecord) -> str | None:
        queries = [call for call in record.tool_calls if call.tool == f"{self._name}_query"]
        if not queries:
            return "It ran no query."
        if queries[-1].failed:
            return f"Its last query failed. {shorten(queries[-1].result, 300)}"
        try:
            found = self._fetch(queries[-1].args["sql"])
        except ToolError as error:
            return f"Its last query failed when it was run again: {error}"
        if not found.truncated and same_rows(self._right.rows, found.rows, ordered=self._ordered):
            return None
        query = shorten(queries[-1].args["sql"], 300)
        return f"Its last query gave {_shown(found)}, not {_shown(self._right)}. It was: {query}"

    def _fetch(self, query: str) -> Rows:
        repo = self._repo
        return fetch_rows(self._tool, self._owner.folder, repo.root, query, Deadline(), repo.settings.policy.hosts)


def same_rows(right: Sequence[Sequence[Value]], found: Sequence[Sequence[Value]], *, ordered: bool) -> bool:
    """The names and order of the columns do not count. A row that repeats does."""
    if len(right) != len(found) or not right:
        return len(right) == len(found)
    if (width := len(right[0])) != len(found[0]):
        return False
    wanted, given = ([tuple(map(_comparable, row)) for row in rows] for rows in (right, found))
    for order in itertools.permutations(range(width)) if width <= _MOST_COLUMNS_REORDERED else [range(width)]:
        rows = [tuple(row[column] for column in order) for row in given]
        if rows == wanted if ordered else Counter(rows) == Counter(wanted):
            return True
    return False


def _comparable(value: Value) -> object:
    """A sum's last digits depend on the order in which it was added up."""
    if isinstance(value, float):
        return float(f"{value:.12g}") if not value.is_integer() else value
    return (json.dumps(value, sort_keys=True),) if isinstance(value, list | dict) else value


def _shown(found: Rows) -> str:
    count = f"{'over ' if found.truncated else ''}{plural(len(found.rows), 'row')}"
    return f"{count} {shorten(json.dumps(found.rows, ensure_ascii=False), 200)}"
