"""Turns the stories that readers marked wrong into cases of their workflows' evals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import sqlalchemy as sa

from runner.content.values import shorten
from runner.language.case_writing import append_cases
from runner.language.document import Document
from runner.language.evals import Eval
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.ledger import feedback, runs
from runner.lint.open_case_file import case_file_path, open_case_file
from runner.lint.preflight import require_clean
from runner.lint.scrubbing import hide_references, scrubbed
from runner.records.feedback import Mark

_CRITERIA = (
    "Everything that the answer says about the source items is supported by their text. "
    "It does not repeat the mistake that readers reported, in these or other words."
)


@dataclass(frozen=True)
class Result:
    id: str
    title: str
    workflow: str
    status: Literal["added", "present", "skipped"]
    file: str | None = None
    reason: str | None = None
    """Why it was skipped."""


def wrong_cases(connection: sa.Connection, conditions: feedback.Conditions) -> list[tuple[Mark, dict[str, Any]]]:
    """Oldest first."""
    marks = reversed(feedback.find(connection, [*conditions, *feedback.matching(mark="wrong")]))
    return [(mark, _case(mark, feedback.story(connection, mark.id), runs.get(connection, mark.run))) for mark in marks]


def add_to_evals(repo: Repo, wanted: list[tuple[Mark, dict[str, Any]]]) -> Iterator[Result]:
    for name in dict.fromkeys(mark.workflow for mark, _ in wanted):
        own = [(mark, case) for mark, case in wanted if mark.workflow == name]
        if name in repo.workflow_paths:
            yield from _add(repo, name, own)
        else:
            why = f"There is no longer a workflow {name!r}."
            yield from (Result(mark.id, mark.title, name, "skipped", reason=why) for mark, _ in own)


def _case(mark: Mark, story: Any, run: runs.RunRow) -> dict[str, Any]:
    """A reader's words and the story's go only into fields that are never templates."""
    sources: dict[str, list[dict[str, Any]]] = {}
    for node, item in story.fetched:
        sources.setdefault(node, []).append(item)
    case = {
        "name": f"{shorten(mark.title, 70)} (feedback {mark.id})".lstrip(),
        "inputs": run.inputs,
        "sources": sources,
        "output": story.output if story.output != run.output else None,
        "absent": story.claim,
        "complaints": mark.notes,
        "criteria": _CRITERIA,
    }
    return {key: value for key, value in case.items() if value}


def _add(repo: Repo, name: str, wanted: list[tuple[Mark, dict[str, Any]]]) -> list[Result]:
    require_clean(repo, workflows=[name])
    workflow, exists = repo.workflow(name), repo.case_files(name, "eval")
    cases = list(open_case_file(repo, name, Eval).data["cases"]) if exists else []
    path, count, results = case_file_path(repo, name, "eval"), len(cases), []
    hide_references(repo, name)
    for mark, whole in wanted:
        case = scrubbed(whole)
        # An input that has its default is left out, so that the case follows a change to that.
        given = [(key, value) for key, value in case.get("inputs", {}).items() if key in workflow.inputs]
        inputs = {key: value for key, value in given if value != workflow.inputs[key].get("default", NotImplemented)}
        if inputs:
            case["inputs"] = inputs
        else:
            case.pop("inputs", None)
        result = Result(mark.id, mark.title, name, "added", repo.relative(path))
        problems = Eval.of(name, Document(path, "", {"cases": [case]})).check_against(workflow, repo)
        if any(mark.id in other["name"] or _checks(other) == _checks(case) for other in cases):
            result = replace(result, status="present")
        elif "sources" not in case:
            result = replace(result, status="skipped", file=None, reason="No `fetch` node gave its source text.")
        elif problem := next(problems, None):
            result = replace(result, status="skipped", file=None, reason=f"It no longer fits. {problem.message}")
        else:
            cases.append(case)
        results.append(result)
    if cases[count:]:
        append_cases(path, cases[count:], head=_judge(repo, workflow))
    return results


def _judge(repo: Repo, workflow: Workflow) -> dict[str, str]:
    """With no `default` model the embedded one would judge, and it passes too much."""
    named = [model for at, model in workflow.marked["model"] if at[-1] == "model" and model != "default"]
    return {"judge": workflow.model or named[0]} if named and "default" not in repo.settings.models else {}


def _checks(case: dict[str, Any]) -> list[Any]:
    """The same for a case that was renamed, and for one story in the briefs of two schedules."""
    return [case.get(key) for key in ("inputs", "sources", "output", "absent")]
