from tests.support.flows import PASS, flow, node, revise

ROUTED = "q -> p, p.step -> do -> p.next, do.error -> p.next, p.done -> out"
DO = node("agent", on_error="route")
REFUSED = {"error": 400}


def steps(record):
    return [(step["step"], step["status"]) for step in record["steps"]]


def test_steps_carry_their_results(project):
    project.workflow(flow("q -> p, p.step -> do -> p.next, p.done -> out", p=node("planner")))
    record = project.run(replies={"p": [{"steps": ["A", "B", "C"]}], "do": ["Found", REFUSED]}, code=1)
    assert [step["result"] for step in record["steps"]] == ["Found", None, None]


def test_by_default_the_plan_goes_on_after_a_failed_step(project):
    project.workflow(flow(ROUTED, p=node("planner"), do=DO))
    record = project.run(replies={"p": [{"steps": ["A", "B"]}], "do": [REFUSED, "Done"]})
    assert steps(record) == [("A", "failed"), ("B", "done")]
    assert "### A (failed)" in record["answer"]


def test_the_remaining_steps_are_planned_again_a_bounded_number_of_times(project):
    project.workflow(flow(ROUTED, p=node("planner", max_replans=1, instructions="For {{ value }}."), do=DO))
    plans = [{"steps": ["A", "B", "C"]}, {"when": "For the trip.", "steps": ["D", "E"]}]
    record = project.run("the trip", replies={"p": plans, "do": ["One", REFUSED, REFUSED, "Two"]})
    assert steps(record) == [("A", "done"), ("B", "failed"), ("D", "failed"), ("E", "done")]
    assert record["decisions"]["p"] == ["step", "step", "replan", "step", "step", "done"]


def test_a_last_step_that_its_grader_did_not_pass_is_planned_again_with_the_reason(project):
    edges = "q -> p, p.step -> do -> g, g.revise -> do.feedback, g.pass -> p.next, p.done -> out"
    grader = node("grader", criteria="Done.", max_attempts=1)
    project.workflow(flow(edges, p=node("planner", max_steps=1, max_replans=1), g=grader))
    plans = [{"steps": ["A"]}, {"when": "No source.", "steps": ["B"]}]
    record = project.run(replies={"p": plans, "do": ["One", "Two"], "g": [revise("No source."), PASS]})
    assert steps(record) == [("A", "exhausted"), ("B", "done")]
