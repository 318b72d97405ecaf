import re

import pytest

from runner.language.repo import Repo
from runner.language.run_counts import EventRuns

HOOK = {"on": {"webhook": {"secret": "${KEY}"}}, "max_runs": {"day": 10}}


def write(project, **schedules):
    project.workflow("{nodes: {q: {type: input}, out: {type: output}}, edges: [q -> out]}")
    for name, fields in schedules.items():
        project.write(f"schedules/{name}.yaml", {"workflow": "w", **fields})


def after(names, **fields):
    return {"on": {"after": names}, **fields}


@pytest.mark.parametrize(
    ("fields", "rule", "said"),
    [
        (after("dayly"), "trigger", "Did you mean 'daily'?"),
        (after(["daily", "s"]), "trigger", "circle: s after s."),
        (after("s", for_each={"a": {}}), "trigger", "circle: s.a after s.a."),
        ({"on": HOOK["on"]}, "trigger", "needs `max_runs`"),
        ({"every": "1h", "max_runs": {"day": 1}}, "trigger", "has no `on`"),
        (HOOK | {"on": {"webhook": {"secret": "{{ event.key }}"}}}, "trigger", "one `${NAME}`"),
        (HOOK | {"on": {"webhook": {"secret": "written-out-key"}}}, "secret", "holds a credential"),
        (HOOK | {"inputs": {"text": "{{ evnt.title }}"}}, "template", "It may use: event."),
        (HOOK | {"inputs": {"txt": "{{ event.title }}"}}, "inputs", "Did you mean 'text'?"),
        (after("daily", inputs={"text": "{{ event.anser }}"}), "template", "Did you mean 'answer'?"),
        (after(["daily"], inputs={"text": "{{ event.answer }}"}), "template", "no `event.answer`"),
        ({"on": {}}, "schema", "after"),
        (after([]), "schema", "after"),
    ],
)
def test_one_mistake_is_one_finding(project, fields, rule, said):
    write(project, daily={"every": "1d"}, s=fields)
    (finding,) = project.cli("lint --json", code=1)
    assert (finding["rule"], said in f"{finding['message']} {finding['hint']}") == (rule, True), finding


def test_a_circle_is_spelled_out_for_those_in_it(project):
    write(project, a=after("b"), b=after("c"), c=after("a"), outside=after("a"))
    found = project.cli("lint --json", code=1)
    assert [one["path"] for one in found] == [f"schedules/{name}.yaml" for name in "abc"]
    assert "a after b after c after a" in found[0]["message"]


def test_linting_a_removed_schedule_checks_its_followers(project):
    write(project, s=after("gone"))
    assert "[trigger]" in project.cli("lint", str(project.root / "schedules/gone.yaml"), code=1)


def test_events_have_a_most_for_a_day_and_a_month(project):
    timed = {"daily": {"every": "1d"}, "off": {"every": "1h", "enabled": False}, "hook": HOOK | {"every": "12h"}}
    followers = {"one": after("hook"), "all": after(["hook", "daily", "off"]), "none": after("off")}
    write(project, **timed, **followers, capped=after("one", max_runs={"day": 2}))
    repo = Repo(project.root)
    counts = EventRuns(repo, repo.schedule)
    expected = {"hook": (10, 310), "one": (12, 372), "all": (1, 31), "none": (0, 0), "capped": (2, 62)}
    assert {name: counts.of(repo.schedule(name)) for name in expected} == expected


@pytest.mark.long
def test_a_plan_prices_events_and_shows_a_follower_that_now_runs_more_often(project):
    write(project, first={"every": "1d"}, second=after("first"))
    project.edit("workflows/w.yaml", "out: {", "a: {type: agent, model: 'openai:gpt-5-mini'}, out: {")
    project.edit("workflows/w.yaml", "q -> out", "q -> a -> out")
    project.commit()
    project.write("schedules/first.yaml", {"workflow": "w", "every": "1d", **HOOK})
    shown = project.cli("plan --base main")
    assert re.search(r"first +changed +31 → 341 ", shown)
    assert re.search(r"second +affected +31 → 341 .*\$[\d.]+ → \$", shown)
