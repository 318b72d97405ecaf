import json

import pytest

from tests.support.web import serve

pytestmark = pytest.mark.usefixtures("either_database")

PAID = [{"text": "Hi", "usage": {"input_tokens": 1000, "output_tokens": 500}}]


@pytest.fixture
def spent(project):
    """A schedule's two calls, and one by hand in a run that then failed."""
    project.workflow("""
        model: anthropic:claude-haiku-4-5
        nodes: {q: {type: input}, a: {type: agent}, b: {type: agent}, out: {type: output}}
        edges: [q -> a -> b -> out]
    """)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1h"})
    project.commit()
    project.cli("schedules trigger s", *project.script({"a": PAID, "b": PAID}))
    return project.run(replies={"a": PAID}, code=1)


def test_every_grouping_adds_up_to_the_same(project, spent):
    groupings = {
        "schedule": [("s", 0.007), (None, 0.0035)],
        "node": [("w/a", 0.007), ("w/b", 0.0035)],
        "workflow": [("w", 0.0105)],
        "model": [("anthropic:claude-haiku-4-5", 0.0105)],
        "commit": [(spent["commit"], 0.0105)],
    }
    for by, expected in groupings.items():
        assert [(row[by], row["cost_usd"]) for row in project.cli("cost --json --by", by)] == expected
    days = project.cli("cost --json --by day")
    assert days[-1]["day"] in (spent["started"][:10], spent["finished"][:10])
    assert sum(row["calls"] for row in days) == 3


def test_since_is_a_duration_or_a_date(project, spent):
    assert [len(project.cli("cost --json --since", since)) for since in ("1h", "2020-01-01", "8000-01-01")] == [2, 2, 0]
    for wrong in ("yesterday", "3 days"):
        project.cli("cost --since", wrong, code=2)
        assert f"{wrong!r} is not a" in project.said()


def test_an_unknown_price_is_never_counted_as_nothing(project, spent):
    project.run(None, "--model", "openai:no-such-model", replies={"a": PAID, "b": PAID})
    by_hand = project.cli("cost --json")[1]
    assert (by_hand["cost_usd"], by_hand["known_cost_usd"], by_hand["unpriced_calls"]) == (None, 0.0035, 2)
    assert project.cli("cost").splitlines() == [
        "SCHEDULE   RUNS  CALLS  TOKENS IN  TOKENS OUT        COST",
        "s             1      2      2,000       1,000      $0.007",
        "(by hand)     2      3      3,000       1,500  $0.0035 +?",
        "Total                5      5,000       2,500  $0.0105 +?",
    ]
    assert "leaves out 2 calls with no known price" in project.last.stderr


def test_a_run_keeps_the_labels_that_it_had(project, spent):
    with serve({"*": ""}) as site:
        for team in ("api", "data"):
            fields = {"labels": {"team": team}, "deliver": [{"webhook": site.url}]}
            project.write("schedules/s.yaml", {"workflow": "w", "every": "1h", **fields})
            project.cli("schedules trigger s", *project.script({"a": PAID, "b": PAID}))
    assert [json.loads(request.body)["labels"] for request in site.requests] == [{"team": "api"}, {"team": "data"}]
    runs = project.runs()
    assert [run["labels"] for run in runs] == [{"team": "data"}, {"team": "api"}, {}, {}]
    assert "Labels    team=api" in project.cli("runs show", runs[1]["id"])
    rows = project.cli("cost --by label:team --json")
    assert [(row["label:team"], row["cost_usd"]) for row in rows] == [(None, 0.0105), ("api", 0.007), ("data", 0.007)]
    project.cli("cost --by label:taem")
    assert "None of these runs has the label 'taem'" in project.said()
