import pytest

from tests.support.flows import PASS, ending, flow, node, revise, sent, warned
from tests.support.models import Answer
from tests.support.project import called

CHILD = flow("q -> a -> out", a=node("agent", instructions="Plain."))
OPENAI = {"model": "openai:gpt-4o-mini"}
ASKS = flow("q -> ok, ok.approved -> out, ok.rejected -> out2", ok=node("approval"))
OVER_LINES = {"edges": "q -> each -> m -> j -> out", "each": node("map"), "j": node("join")}


def mount(**fields):
    return node("workflow", **{"uses": "child"} | fields)


def test_overrides_change_a_copy_and_their_paths_are_the_parents(project, model):
    project.write("workflows/child/rule.md", "Child's rule.")
    project.write("workflows/child/workflow.yaml", flow("q -> a -> out", OPENAI, a=node("agent", skills=["rule.md"])))
    project.write("workflows/w/rule.md", "Parent's rule.")
    changed = mount(overrides={"a": {"skills": ["rule.md"]}})
    project.write("workflows/w/workflow.yaml", flow("q -> one -> two -> out", one=changed, two=mount()))
    record = project.run("Hi")
    assert [sent(request)[0][1] for request in model.requests] == ["Parent's rule.", "Child's rule."]
    assert (called(record), record["cost_usd"]) == (["one/a", "two/a"], pytest.approx(0.0009))
    assert set(record["outputs"]) == {"q", "one", "two", "out"} | {
        f"{m}/{n}" for m in ("one", "two") for n in CHILD["nodes"]
    }


def test_mounts_nest_fifty_deep_and_pause_there(project):
    project.workflow(flow("q -> a -> ok, ok.approved -> out, ok.rejected -> out2", ok=node("approval")), "level50")
    for depth in range(50):
        project.workflow(flow("q -> m -> out", m=mount(uses=f"level{depth + 1}")), f"level{depth}")
    record = project.run(name="level0", replies={"m/" * 50 + "a": ["Deep."]}, code=3)
    record = project.cli("approve --json", record["id"])
    assert (ending(record), record["decisions"]) == (("succeeded", "Deep."), {"m/" * 50 + "ok": ["approved"]})


def test_with_keeps_types_and_a_wrong_one_fails_the_mount(project):
    typed = {"inputs": {"n": {"type": "integer"}, "unit": {"type": "string", "default": "m"}}}
    project.workflow(flow("q -> out", typed), "child")
    project.workflow(flow("q -> m -> out", m=mount(**{"with": {"n": "{{ value | length or value }}"}})))
    assert project.run("four")["outputs"]["m"] == {"n": 4, "unit": "m"}
    assert ending(project.run("", code=1)) == ("failed", "m", "input")


def test_as_a_worker_each_task_has_its_own_loop(project):
    judge = node("grader", criteria="Good.", max_attempts=2, on_exhausted="fail")
    project.workflow(flow("q -> a -> g, g.revise -> a.feedback, g.pass -> out", g=judge), "child")
    project.workflow(flow(**OVER_LINES, m=mount()))
    record = project.run("x\ny", replies={"m/a": ["x1", "x2", "y1", "y2"], "m/g": [revise(), PASS] * 2})
    assert ending(record) == ("succeeded", "### x\n\nx2\n\n### y\n\ny2")


def test_as_a_worker_each_task_waits_for_its_own_answer(project):
    project.workflow(ASKS, "child")
    project.workflow(flow(**OVER_LINES, m=mount()))
    record = project.run("x\ny", code=3)
    assert [(one["node"], one["candidate"]) for one in record["waiting"]] == [("m/ok", "x"), ("m/ok", "y")]
    assert [one["candidate"] for one in project.cli("approve --json", record["id"], code=3)["waiting"]] == ["y"]
    record = project.cli("reject --note No --json", record["id"])
    assert ending(record) == ("succeeded", "### x\n\nx\n\n### y\n\ny\n\nNote: No")


@pytest.mark.parametrize(
    ("on_error", "code", "end"), [("fail", 1, ("failed", "m/a", "model")), ("skip", 0, ("degraded", "Hi"))]
)
def test_a_childs_failure_is_not_tried_again_by_the_mount(project, model, on_error, code, end):
    project.workflow(flow("q -> a -> out", OPENAI, a=node("agent", retries=0)), "child")
    project.workflow(flow("q -> m -> j -> out, q -> j", m=mount(on_error=on_error), j=node("join")))
    model.answer = lambda prompt: Answer(status=503)
    assert (ending(project.run("Hi", code=code)), len(model.requests)) == (end, 1)


def test_a_skipped_mount_leaves_no_question_open(project, model):
    edges = "q -> ok, ok.approved -> out, ok.rejected -> out2, q -> a -> out3"
    project.workflow(flow(edges, OPENAI, ok=node("approval")), "child")
    edges = "q -> m -> j, q -> j -> send, send.approved -> out, send.rejected -> out2"
    project.workflow(flow(edges, m=mount(on_error="skip"), j=node("join"), send=node("approval")))
    model.answer = lambda prompt: Answer(status=400, wait=0.2)
    record = project.run("Hi", code=3)
    assert ([one["node"] for one in record["waiting"]], warned(record)) == (["send"], ["m"])


@pytest.mark.parametrize("owner", ["w", "child"])
def test_the_budgets_of_parent_and_child_both_hold_and_are_never_skipped(project, owner):
    top = {name: OPENAI | ({"budget": 0.1} if name == owner else {}) for name in ("w", "child")}
    project.workflow(flow("q -> a -> b -> out", top["child"]), "child")
    project.workflow(flow("q -> m -> out, q -> out2", top["w"], m=mount(on_error="skip")))
    record = project.run(replies={"m/a": [{"text": "Dear.", "usage": {"input_tokens": 666_000}}]}, code=1)
    assert (ending(record), record["cost_usd"]) == (("failed", "m/b", "budget"), pytest.approx(0.0999))


def test_a_child_that_reaches_no_output_ends_the_branch(project):
    project.workflow(flow(**OVER_LINES | {"edges": "q -> each -> a -> j -> out"}), "child")
    project.workflow(flow("q -> m -> out", m=mount()))
    assert ending(project.run("")) == ("empty", None)


def test_a_routers_note_reaches_the_first_agent_in_a_mount(project):
    project.workflow(CHILD, "child")
    nodes = {"r": node("router", branches={"only": ""}), "m": mount(), "g": node("grader", criteria="Good.")}
    project.workflow(flow("q -> r, r.only -> m -> g, g.revise -> r.feedback, g.pass -> out", **nodes))
    replies = {
        "r": [{"branch": "only"}],
        "m/a": ["1", {"when": "Louder.", "text": "2"}],
        "g": [revise("Louder."), PASS],
    }
    assert ending(project.run(replies=replies)) == ("succeeded", "2")
