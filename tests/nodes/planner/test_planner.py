import pytest

from tests.support.flows import PASS, ending, flow, node, revise, sent
from tests.support.project import called

WATCHED = "q -> p, p.step -> do -> g, g.revise -> do.feedback, g.pass -> p.next, p.done -> out"
PLAIN = "q -> p, p.step -> do -> p.next, p.done -> out"
STEPS = {"steps": ["Find", "Check", "Tell"]}


def watched(**fields):
    return flow(WATCHED, p=node("planner"), g=node("grader", criteria="Done.", max_attempts=2, **fields))


def statuses(record):
    return [(step["step"], step["status"]) for step in record["steps"]]


def test_each_step_has_its_own_attempts_and_sees_only_accepted_results(project):
    project.workflow(watched(on_exhausted="fail"))
    do = ["Wrong", "Found", "Unsure", "Checked", {"when": "Wrong", "text": "Misled"}, {"when": "Found", "text": "Told"}]
    record = project.run(replies={"p": [STEPS], "do": do, "g": [revise(), PASS, revise(), PASS, PASS]})
    assert ending(record) == ("succeeded", "### Find\n\nFound\n\n### Check\n\nChecked\n\n### Tell\n\nTold")
    assert statuses(record) == [("Find", "done"), ("Check", "done"), ("Tell", "done")]
    assert record["decisions"]["p"] == ["step", "step", "step", "done"]


@pytest.mark.parametrize(
    ("policy", "code", "expected"),
    [("fail", 1, ["done", "failed", "pending"]), ("ship", 0, ["done", "exhausted", "done"])],
)
def test_a_step_that_never_passes_is_not_recorded_as_done(project, policy, code, expected):
    project.workflow(watched(on_exhausted=policy))
    record = project.run(replies={"p": [STEPS], "do": list("1234"), "g": [PASS, revise(), revise(), PASS]}, code=code)
    assert [status for _, status in statuses(record)] == expected
    assert code or "### Check (did not pass)" in record["answer"]


def test_nor_is_one_whose_grader_is_inside_a_mount(project):
    once = node("grader", criteria="Done.", max_attempts=1)
    project.workflow(flow("q -> a -> g, g.revise -> a.feedback, g.pass -> out", g=once), "child")
    project.workflow(flow(PLAIN, p=node("planner"), do=node("workflow", uses="child")))
    record = project.run(replies={"p": [STEPS], "do/a": list("123"), "do/g": [PASS, revise(), PASS]})
    assert statuses(record) == [("Find", "done"), ("Check", "exhausted"), ("Tell", "done")]


@pytest.mark.parametrize("bad", [[], [" "], ["1", "2", "3"], [{"step": "1"}]])
def test_an_invalid_plan_or_one_over_the_cap_fails(project, bad):
    project.workflow(flow(PLAIN, p=node("planner", max_steps=2)))
    record = project.run(replies={"p": [{"steps": bad}] * 2}, code=1)
    assert (ending(record), called(record)) == (("failed", "p", "model"), ["p", "p"])


@pytest.mark.parametrize(
    ("compress", "seen", "models"),
    [
        ("off", f"1. Find\n{'A' * 50}\n2. Check\n{'B' * 50}", ["gpt-4o"] * 4),
        ({"max_chars": 20}, f"1. Find\n{'A' * 10}…\n2. Check\n{'B' * 10}…", ["gpt-4o"] * 4),
        ({"model": "openai:gpt-4o-mini"}, "In short", ["gpt-4o"] * 2 + ["gpt-4o-mini", "gpt-4o"] * 2),
    ],
)
def test_compress_shortens_what_later_steps_see_but_not_the_result(project, model, compress, seen, models):
    project.workflow(flow(PLAIN, {"model": "openai:gpt-4o"}, p=node("planner", compress=compress)))
    replies = iter(['{"steps": ["Find", "Check", "Tell"]}', "A" * 50, "B" * 50, "C"])
    model.answer = lambda prompt: "In short" if "Summarise" in prompt else next(replies)
    record = project.run("Goal")
    assert sent(model.requests[-1])[-1][1].partition("What the earlier steps found:\n")[2] == seen
    assert [request["model"] for request in model.requests] == models
    assert "A" * 50 in record["answer"] and "B" * 50 in record["answer"]


def test_an_empty_summary_fails_instead_of_losing_the_results(project):
    project.workflow(flow(PLAIN, p=node("planner", compress={"model": "local"})))
    assert ending(project.run(replies={"p": [STEPS, ""], "do": ["1"]}, code=1)) == ("failed", "p", "model")
