"""Runs one workflow's tests file."""

import time
from datetime import date, timedelta

from runner.core.errors import CronographError, Refused
from runner.kinds.fields import KeyPath
from runner.language.repo import Repo
from runner.language.tests import Tests
from runner.lint.open_case_file import open_case_file
from runner.runs.dependencies import require_dependencies
from runner.security.secrets import redact
from runner.testing.case_run import run_case
from runner.testing.matching import Difference
from runner.testing.results import CaseResult, Remark, Suite
from runner.testing.sandbox import retry_at_once, scratch_state, sealed_environment

_FIRST_DAY = date(2027, 1, 4)


def run_suite(repo: Repo, name: str) -> Suite:
    """The workflow must have a tests file."""
    repo = Repo(repo.root, repo.environment)  # a reading of its own, for `retry_at_once` to change
    path = repo.relative(repo.case_files(name, "tests")[0])
    try:
        tests = open_case_file(repo, name, Tests)
        require_dependencies(repo, name)
    except CronographError as error:
        return Suite(name, path, error=redact(str(error)))
    workflow = repo.workflow(name)
    retry_at_once(repo, workflow)
    taken: set[str] = set()
    with sealed_environment(repo, workflow):
        cases = [_run_case(repo, tests, place, taken) for place in range(len(tests.cases))]
    wired = dict.fromkeys(f"{edge.source}.{edge.source_port}" for edge in workflow.edges)
    return Suite(name, path, cases=cases, untaken_ports=[port for port in wired if port not in taken])


def _run_case(repo: Repo, tests: Tests, place: int, taken: set[str]) -> CaseResult:
    began, day = time.monotonic(), _FIRST_DAY
    trials = tests.trials(place)
    failures: list[Remark] = []
    warnings: list[Remark] = []
    with scratch_state() as state:
        for at, trial in trials:
            day = date.fromisoformat(trial.date) if trial.date else day
            try:
                tried = run_case(state, repo, repo.workflow(tests.name), trial, day)
            except Refused as error:  # an edit that `approve` would refuse too
                failures.append(_remark(tests, at, Difference((), str(error))))
                break
            taken |= tried.ports
            failures += [_remark(tests, at, failure) for failure in tried.failures]
            warnings += [_remark(tests, at, unused) for unused in tried.unused]
            if failures:
                break
            day += timedelta(days=1)
    line = tests.document.locate(trials[0][0])[0]
    return CaseResult(tests.cases[place].name, line, round(time.monotonic() - began, 3), failures, warnings)


def _remark(tests: Tests, trial: KeyPath, difference: Difference) -> Remark:
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in difference.at).lstrip(".")
    line = tests.document.locate((*trial, *difference.at), key=True)[0]
    return Remark(line, redact(f"`{place}` {difference.message}" if place else difference.message))
