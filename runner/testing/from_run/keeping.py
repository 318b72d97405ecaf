"""Makes the case, tries it offline, and writes it only if it does what the run did."""

import contextlib
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from runner.content.values import strings_in
from runner.core.errors import CronographError, Refused
from runner.language.case_writing import append_cases
from runner.language.document import MAX_BYTES, Document
from runner.language.repo import Repo
from runner.language.tests import Tests
from runner.language.validation import check_declared
from runner.ledger.state import State
from runner.lint.open_case_file import case_file_path, open_case_file
from runner.lint.preflight import require_clean
from runner.lint.scrubbing import hide_references, scrubbed
from runner.runs.pin import Pin
from runner.security.secrets import load_environment
from runner.testing.case_run import Tried, run_case
from runner.testing.from_run.case import given_to
from runner.testing.from_run.expecting import Diverged, Expectation
from runner.testing.from_run.recorded import NoTest, Recorded, read_run
from runner.testing.sandbox import retry_at_once, scratch_state, sealed_environment

_CHANGED = "If the workflow has changed since, make the test of a later run."


@dataclass(frozen=True)
class Kept:
    run: str
    workflow: str
    path: str
    name: str
    passes: bool
    """In the working tree, whose workflow may have changed since the run."""
    notes: list[str]


def keep_as_test(state: State, repo: Repo, run_id: str, name: str | None) -> Kept:
    load_environment(repo.root)
    with state.database.read() as connection:
        run = read_run(connection, run_id)
    row = run.row
    if row.workflow not in repo.workflow_paths:
        raise NoTest(row.id, f"It is of the workflow {row.workflow!r}, which the working tree does not have.")
    require_clean(repo, workflows=[row.workflow])
    name, path = name or f"run {row.id}", case_file_path(repo, row.workflow, "tests")
    if repo.case_files(row.workflow, "tests") and _has_cases(repo.document(path)):
        _require_a_new_name(repo, row.workflow, name, path)
    _require_whole_branches(run, repo)
    hide_references(repo, row.workflow)
    case, notes = _made(state, repo, run, name)
    try:
        failures = [one.message for one in _tried(repo, row.workflow, case).failures]
    except Diverged as fault:
        raise NoTest(row.id, f"The workflow no longer fits it. {fault}", _CHANGED) from None
    origin = f"Written from the run {row.id}" + (f", at the commit {row.commit[:7]}." if row.commit else ".")
    append_cases(path, [case], [origin, *notes])
    return Kept(row.id, row.workflow, repo.relative(path), name, not failures, notes)


def _has_cases(document: Document) -> bool:
    return bool(document.data or document.faults)


def _require_a_new_name(repo: Repo, workflow: str, name: str, path: Path) -> None:
    if any(case.name == name for case in open_case_file(repo, workflow, Tests).cases):
        hint = "Take it out to have it written again, or give this one a `--name`."
        raise Refused(f"{repo.relative(path)} already has a case named {name!r}.", hint)


def _require_whole_branches(run: Recorded, repo: Repo) -> None:
    """Offline, a branch that the failure cut short could get further first, and find no stand-in."""
    workflow = repo.workflow(run.row.workflow)
    failed = [step.node for step in run.steps if step.failed and step.node in workflow.nodes]
    ran = {step.node.partition("/")[0] for step in run.steps}
    left_by = {(step.node, step.port) for step in run.steps}
    owed = {edge.target for edge in workflow.edges if (edge.source, edge.source_port) in left_by} - ran
    unreached = workflow.graph.downstream(owed) - workflow.graph.downstream(failed) - ran if failed else set()
    for name in sorted(unreached):
        node = workflow.nodes[name]
        if any(node.model_calls()) or node.reads_sources or node.sends_requests or node.is_mount:
            why = f"It failed before {name!r}, on a parallel branch, had run, so what that would be given is not known."
            raise NoTest(run.row.id, why)


def _made(state: State, repo: Repo, run: Recorded, name: str) -> tuple[dict[str, Any], list[str]]:
    """By the working tree if that does just what the run did, and else by the run's own files if they can be had."""
    made, fault = None, ""
    for files in (repo, None):
        if (files := files or _own_files(state, repo, run)) is None:
            break
        try:
            made = _case(files, run, name)
        except Diverged as diverged:
            fault = fault or str(diverged)
        if made and not made[1]:
            break
    if made is None:
        raise NoTest(run.row.id, scrubbed(fault), _CHANGED)
    return made


def _own_files(state: State, repo: Repo, run: Recorded) -> Repo | None:
    pin = Pin.of_run(run.row)
    if pin.has_the_files_of(Pin.of_working_tree(repo)):
        return None
    with contextlib.suppress(CronographError):  # a run by hand keeps no copy of a working tree
        files = replace(pin, committed=pin.committed or not pin.dirty).files(state)
        require_clean(files, workflows=[run.row.workflow])
        return files
    return None


def _case(repo: Repo, run: Recorded, name: str) -> tuple[dict[str, Any], list[str]]:
    workflow, run = run.row.workflow, _scrubbed_run(run)
    given = scrubbed(given_to(run, repo, shortened=False))
    if _size(given) > MAX_BYTES // 2:
        given = scrubbed(given_to(run, repo, shortened=True))
    if (size := _size(given)) > MAX_BYTES:
        why = f"Its inputs, items and replies take {size / 1e6:.1f} MB, and a tests file holds {MAX_BYTES / 1e6:g} MB."
        raise NoTest(run.row.id, why, "Make one of a smaller run, such as one with a lower `limit` on its `fetch`.")
    twin = _tried(repo, workflow, {"name": name, **given, "expect": {"version": 1}})
    expected = Expectation(run, twin, repo.workflow(workflow))
    case = {"name": name, **_used(given, twin), "expect": scrubbed(expected.fields)}
    if failures := _tried(repo, workflow, case).failures:
        where = ".".join(map(str, failures[0].at))
        raise Diverged(f"It does not do the same twice offline: {where} {failures[0].message}")
    return case, scrubbed(expected.notes)


def _size(given: dict[str, Any]) -> int:
    """Of its texts alone, since writing megabytes of YAML takes seconds."""
    return sum(len(text.encode(errors="replace")) for _, text in strings_in(given))


def _scrubbed_run(run: Recorded) -> Recorded:
    """So that its twin, which is given no credential, can be compared with it."""
    record = replace(run.record, answer=scrubbed(run.record.answer), outputs=scrubbed(run.record.outputs))
    return replace(run, record=record)


def _tried(repo: Repo, name: str, case: dict[str, Any]) -> Tried:
    repo = Repo(repo.root, repo.environment)  # a reading of its own, for `retry_at_once` to change
    workflow, data = repo.workflow(name), {"cases": [case]}
    for problem in check_declared(Tests, data, repo.registry):
        raise Diverged(problem.message)
    tests = Tests.of(name, Document(Path(), "", data))
    for problem in (*tests.problems(), *tests.check_against(workflow, repo)):
        raise Diverged(problem.message)
    retry_at_once(repo, workflow)
    with sealed_environment(repo, workflow), scratch_state() as scratch:
        return run_case(scratch, repo, workflow, tests.cases[0], date.fromisoformat(case["date"]))


def _used(given: dict[str, Any], twin: Tried) -> dict[str, Any]:
    """Without the stand-ins that nothing asks for, such as the result of a call that a person rejected."""
    used = dict(given)
    for section, key, places in twin.stand_ins.left_over():
        entries = [one for place, one in enumerate(given[section][key]) if place not in places] if places else []
        used[section] = {
            name: entries if name == key else old for name, old in used[section].items() if entries or name != key
        }
    return {key: value for key, value in used.items() if value}
