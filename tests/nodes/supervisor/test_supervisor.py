import pytest

from tests.support.flows import PASS, ending, flow, node, revise, warned
from tests.support.project import called

TEAM = "q -> lead, lead -> finder -> j, lead -> writer -> j"


def team(rest="j -> out", **lead):
    finder, more = node("agent", description="Finds facts."), {"g": node("grader", criteria="Whole.")}
    nodes = {"lead": node("supervisor", **lead), "finder": finder, "j": node("join")} | (more if "g" in rest else {})
    return flow(f"{TEAM}, {rest}", **nodes)


def plan(*tasks, **more):
    return {"tasks": [dict(zip(["task", "worker"], task.split(":"), strict=False)) for task in tasks], **more}


def test_sections_follow_the_tasks_and_not_the_workers(project):
    project.workflow(team())
    lead = [plan("One:writer", "Two:finder", "Three:writer", when="finder: Finds facts.")]
    record = project.run(replies={"lead": lead, "writer": ["W1", "W3"], "finder": ["F2"]})
    assert ending(record) == ("succeeded", "### One\n\nW1\n\n### Two\n\nF2\n\n### Three\n\nW3")
    assert record["decisions"] == {"lead": ["writer", "finder", "writer"]}


@pytest.mark.parametrize(
    ("fields", "task", "worker", "warnings"),
    [({}, "One", "finder", []), ({"fallback": "writer"}, "One", "writer", []), ({}, "One:poet", "finder", ["lead"])],
)
def test_a_task_with_no_known_worker_goes_to_the_fallback(project, fields, task, worker, warnings):
    project.workflow(team(**fields))
    record = project.run(replies={"lead": [plan(task)], worker: ["Done."]})
    assert (record["answer"], record["decisions"], warned(record)) == ("Done.", {"lead": [worker]}, warnings)


@pytest.mark.parametrize("bad", [plan(), plan(" "), plan("1", "2", "3"), {"tasks": "Do it"}, "Do it"])
def test_an_invalid_plan_or_one_over_the_cap_starts_no_worker(project, bad):
    project.workflow(team(max_tasks=2))
    record = project.run(replies={"lead": [bad, bad]}, code=1)
    assert (ending(record), called(record)) == (("failed", "lead", "model"), ["lead", "lead"])


def test_the_join_holds_only_the_second_plan(project):
    project.workflow(team("j -> g, g.revise -> lead.feedback, g.pass -> out"))
    lead = [plan("Old 1", "Old 2:writer", "Old 3"), plan("New 1:writer", "New 2:writer", when="More prose.")]
    writer = ["Stale", {"when": "More prose.", "text": "Saw the note"}, "Fresh 1", "Fresh 2"]
    replies = {"lead": lead, "finder": ["Stale"] * 2, "writer": writer, "g": [revise("More prose."), PASS]}
    assert ending(project.run(replies=replies)) == ("succeeded", "### New 1\n\nFresh 1\n\n### New 2\n\nFresh 2")
