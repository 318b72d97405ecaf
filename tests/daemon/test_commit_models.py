import os
import socket
import threading

import pytest

from runner.core.errors import CronographError
from runner.daemon import commit_checks
from runner.language.repo import Repo
from runner.testing.suite import run_suite
from tests.support.flows import flow, node
from tests.support.news import feed


@pytest.fixture
def repo(project):
    project.write("workflows/a.json", feed("a", "Moss found on roof"))
    news = node("fetch", sources=[{"feed": "a.json"}])
    project.workflow(flow("news -> best -> out", news=news, best=node("rank", merge="meaning")))
    [name] = Repo(project.root).workflow_paths
    project.write(f"workflows/{name}.tests.yaml", "cases: [{name: one, expect: {answer: {contains: Moss}}}]")
    return Repo(project.root)


def test_a_model_that_cannot_be_fetched_fails_a_case_but_rejects_no_commit(repo, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        os.environ.update(XDG_CACHE_HOME=str(tmp_path / "c"), HF_ENDPOINT=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        [case] = run_suite(repo, *repo.workflow_paths).cases
        with pytest.raises(CronographError, match=r"could not be run\. Cannot download") as caught:
            commit_checks.check(repo, threading.Event())
    assert "needs a model that this machine lacks" in case.failures[0].message
    assert not isinstance(caught.value, commit_checks.Rejected)
