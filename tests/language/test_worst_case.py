import math

import pytest

from runner.language.repo import Repo
from runner.language.worst_case import WorstCases
from runner.lint.linter import Linter
from tests.lint.samples import lines, mounting, one_agent, wired, write

# With the default limits, one try costs at most $1 and $10.
MODELS = {
    "default": {"model": "openai:cheap", "price": {"input": 7.8125, "output": 250}},
    "dear": {"model": "openai:dear", "price": {"input": 78.125, "output": 2500}},
    "backed": {"model": "default", "fallback": ["dear", "local"]},
    "unpriced": {"model": "default", "fallback": ["openai:unlisted"]},
}
ONE = "input -> agent -> output"
MOUNT = "input -> workflow -> output"


@pytest.mark.parametrize(
    ("edges", "fields", "usd"),
    [
        (ONE, {"agent": {"retries": 0}}, 1),
        (ONE, {}, 3),
        (ONE, {"agent": {"model": "local"}}, 0),
        (ONE, {"agent": {"model": "backed"}}, 3 * (1 + 10)),
        (ONE, {"agent": {"model": "unpriced"}}, math.inf),
        (ONE, {"top": {"budget": 2}}, 2),
        (ONE, {"top": {"budget": {"day": 2}}}, 3),  # a run can go on past midnight
        ("input -> agent -> grader; grader.revise -> agent.feedback; grader.pass -> output", {"grader": {"retries": 0}},
         3 * (3 + 2)),
        ("input -> map -> agent -> join -> output", {"map": {"max_tasks": 4}}, 4 * 3),
        (MOUNT, {}, 3),
        (MOUNT, {"workflow": {"timeout": "1m", "retries": 1}}, 2 * 3),
        (MOUNT, {"workflow": {"timeout": "1m", "uses": "capped"}}, 4),
    ],
)  # fmt: skip
def test_by_hand(project, edges, fields, usd):
    files = {"w": wired(edges, **fields), "child": one_agent(), "capped": mounting(top={"budget": 4})}
    write(project, {"cronograph.yaml": lines(models=MODELS), **files})
    linter = Linter(repo := Repo(project.root))
    assert WorstCases(repo.settings, linter.mounted).of(linter.workflow("w")).usd == usd
