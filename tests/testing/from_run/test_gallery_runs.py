"""Each run that the gallery's own cases make becomes a test, which passes beside them."""

import contextlib
import os
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest

from runner.language.mounts import family
from runner.language.repo import Repo
from runner.language.tests import Tests as Cases
from runner.ledger.state import State
from runner.lint.open_case_file import open_case_file
from runner.testing.case_run import run_case
from runner.testing.sandbox import retry_at_once, sealed_environment

pytestmark = pytest.mark.long
ROOT = Path(__file__).parents[3]


def runs_of_case(repo, tests, place):
    state, day = State(repo.root), date(2027, 1, 4)
    workflow = repo.workflow(tests.name)
    with contextlib.closing(state.database):
        for _, trial in tests.trials(place):
            day = date.fromisoformat(trial.date) if trial.date else day
            with sealed_environment(repo, workflow):
                tried = run_case(state, repo, workflow, trial, day)
            assert not tried.failures
            yield tried.record.id
            day += timedelta(days=1)


@pytest.mark.parametrize("name", Repo(ROOT).workflow_paths)
def test_every_run_becomes_an_exact_test(project, name):
    gallery = Repo(ROOT)
    for member in {one.name for one in family(gallery, gallery.workflow(name))}:
        shutil.copytree(ROOT / "workflows" / member, project.root / "workflows" / member)
    shutil.copy(ROOT / "cronograph.yaml", project.root)
    repo = Repo(project.root)
    tests, path = open_case_file(repo, name, Cases), repo.case_files(name, "tests")[0]
    retry_at_once(repo, repo.workflow(name))
    before, made = path.read_text(), 0
    for place in range(len(tests.cases)):
        os.environ["CRONOGRAPH_HOME"] = str(project.home / str(place))
        for run_id in list(runs_of_case(repo, tests, place)):
            kept = project.cli("runs to-test --json", run_id)
            assert (kept["passes"], kept["notes"]) == (True, []), tests.cases[place].name
            made += 1
    assert path.read_text().startswith(before)
    [suite] = project.cli("test --json", name)["workflows"]
    assert len(suite["cases"]) == len(tests.cases) + made
    assert [case["warnings"] for case in suite["cases"] if case["warnings"]] == []
