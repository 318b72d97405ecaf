"""The tools that judge the repo's files. Each imports what it needs, since a process serves one call."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from runner.core.errors import Refused
from runner.core.times import now
from runner.language.repo import Repo, open_working_tree


def schema(root: Path, kind: str, details: Sequence[str] = ()) -> dict[str, Any]:
    from runner.language.schemas import schema_text
    from runner.mcp_server.schema_outline import outline

    registry = Repo(root).registry
    for fault in registry.faults.values():
        raise fault
    return outline(json.loads(schema_text(kind, registry)), details)


def lint(root: Path, paths: Sequence[str] = ()) -> dict[str, Any]:
    from runner.lint.environments import check_everywhere
    from runner.lint.formats.json import render
    from runner.lint.linter import Linter
    from runner.lint.selection import select

    repo = Repo(root)
    linter, unread = Linter(repo), repo.unread_files()
    workflows, schedules = set(repo.workflow_paths), set(repo.schedule_paths)
    if named := [Path(os.path.normpath(root / path)) for path in paths]:
        for path, found in zip(paths, named, strict=True):
            if not (found.is_relative_to(root) and os.path.lexists(found)):
                raise Refused(f"There is no {path!r} in the repo.", "Give a path from its root, or none for all.")
        workflows, schedules = select(linter, named)
        unread = [path for path in unread if not {path, *path.parents}.isdisjoint(named)]
    findings = json.loads(render(check_everywhere(linter, workflows, schedules, unread), repo))
    findings.sort(key=lambda finding: finding["severity"] != "error")  # a cut takes warnings first
    errors = sum(finding["severity"] == "error" for finding in findings)
    return {"passed": not errors, "errors": errors, "warnings": len(findings) - errors, "findings": findings}


def plan(root: Path, base: str) -> dict[str, Any]:
    from runner.plan.base import checked_out
    from runner.plan.compare import make_plan
    from runner.plan.formats.json import render
    from runner.plan.history import read_history

    repo = open_working_tree(root, reviewing=True)
    with checked_out(root, base) as earlier:
        whole = dict(json.loads(render(make_plan(earlier, repo, read_history(root), now()))))
    for workflow in whole["workflows"].values():
        del workflow["diagram"]
    return whole


def test(root: Path, workflows: Sequence[str] = ()) -> dict[str, Any]:
    from runner.lint.open_case_file import require_case_file
    from runner.testing.suite import run_suite

    repo = open_working_tree(root)
    for name in workflows:
        require_case_file(repo, name, "tests")
    untested = [] if workflows else [name for name in repo.workflow_paths if not repo.case_files(name, "tests")]
    names = dict.fromkeys(workflows or (name for name in repo.workflow_paths if name not in untested))
    suites = _failed_first([run_suite(repo, name).as_json() for name in names])
    suites = [suite | {"cases": _failed_first(suite["cases"])} for suite in suites]
    return {"passed": all(suite["passed"] for suite in suites), "workflows": suites, "untested": untested}


def _failed_first(results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """So that a cut takes those that passed."""
    return sorted(results, key=lambda result: result["passed"])
