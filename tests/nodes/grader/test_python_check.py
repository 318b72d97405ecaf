import pytest

from tests.support.flows import ending, flow, node

CHECKED = flow(
    "q -> a -> g, g.revise -> a.feedback, g.pass -> out", g=node("grader", checks={"python": "checks.py:is_fine"})
)


def checked(project, body):
    project.write("workflows/checks.py", f"def is_fine(value, nodes):\n    return {body}\n")
    project.workflow(CHECKED)


@pytest.mark.parametrize(
    ("body", "note"),
    [("value == 'Two'", "the check is_fine"), ("None if value == 'Two' else 'Not ' + nodes['q']", "Not hi")],
)
def test_false_or_a_note_revises_and_true_or_none_passes(project, body, note):
    checked(project, body)
    record = project.run("hi", replies={"a": ["One", {"when": note, "text": "Two"}]})
    assert (ending(record), record["decisions"]) == (("succeeded", "Two"), {"g": ["revise", "pass"]})


@pytest.mark.parametrize("body", ["1 / 0", "0", "['wrong']"])
def test_an_exception_or_another_result_fails_the_grader(project, body):
    checked(project, body)
    assert ending(project.run(replies={"a": ["One"]}, code=1)) == ("failed", "g", "python")


def test_lint_looks_for_the_function(project):
    project.write("workflows/checks.py", "def is_fin(value): ...\n")
    project.workflow(CHECKED)
    project.cli("lint", code=1)
    assert "Did you mean 'is_fin'?" in project.said()


def test_a_plan_shows_a_change_to_the_function(project):
    checked(project, "True")
    project.commit()
    checked(project, "False")
    assert "checks.py" in project.cli("plan --base HEAD")


def test_a_run_that_waited_checks_with_the_file_that_it_started_with(project):
    checked(project, "True")
    edges = "q -> ok, ok.approved -> g, ok.rejected -> out3, g.pass -> out, g.revise -> out2"
    project.workflow(flow(edges, ok=node("approval"), g=CHECKED["nodes"]["g"]))
    waiting = project.run("hi", code=3)
    project.edit("workflows/checks.py", "True", "False")
    assert project.cli(f"approve {waiting['id']} --json")["output"] == "out"
