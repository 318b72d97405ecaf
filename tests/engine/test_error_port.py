import json

import pytest

from tests.support.flows import PASS, ending, flow, node, revise, warned
from tests.support.project import called

ROUTED = node("agent", on_error="route")
REFUSED = {"error": 400}
SORRY = node("output", text="{{ value.node }} {{ value.kind }}")
PLAIN = "q -> a -> out, a.error -> out2"
FEED = "".join(f"<item><title>{name}</title><link>https://example.org/{name}</link></item>" for name in ("one", "two"))


def test_a_failure_leaves_by_error_and_is_no_output_of_its_node(project):
    project.workflow(flow(PLAIN, a=ROUTED))
    record = project.run(replies={"a": [REFUSED]})
    error = json.loads(record["answer"])
    assert (record["status"], warned(record), error["node"], error["kind"]) == ("degraded", ["a"], "a", "model")
    assert "400" in error["message"]
    assert "a" not in record["outputs"]


def test_retries_come_first(project):
    project.workflow(flow(PLAIN, a=ROUTED | {"retries": 1}))
    assert ending(project.run(replies={"a": [{"error": 500}, "Hello"]})) == ("succeeded", "Hello")


def test_a_spent_budget_is_not_routed(project):
    project.workflow(flow(PLAIN, {"model": "openai:gpt-4o-mini", "budget": {"run": 0.0000001}}, a=ROUTED))
    assert ending(project.run(replies={"a": ["Hello"]}, code=1)) == ("failed", "a", "budget")


def test_the_message_holds_no_secret(project):
    project.write(".env", "SHOP_TOKEN=s3cr3t-0123456789abcdef\n")
    project.write("workflows/f.py", "import os\ndef f(value):\n    raise ValueError(os.environ['SHOP_TOKEN'])\n")
    project.workflow(flow(PLAIN, a=node("python", call="f.py:f", on_error="route")))
    record = project.run()
    assert "ValueError" in record["answer"]
    assert "s3cr3t" not in json.dumps(record)


def test_an_output_that_fails_is_not_the_answer(project):
    broken = node("output", text="{{ 1 // (value | length - 2) }}", on_error="route")
    project.workflow(flow("q -> out, out.error -> out2", out=broken, out2=SORRY))
    assert ending(project.run("hi")) == ("degraded", "out template")


def test_a_mount_names_the_node_that_failed_inside(project):
    project.workflow(flow("q -> inner -> out"), "child")
    project.workflow(flow(PLAIN, a=node("workflow", uses="child", on_error="route"), out2=SORRY))
    assert ending(project.run("hi", replies={"a/inner": [REFUSED]})) == ("degraded", "a/inner model")


def test_the_errors_of_a_maps_tasks_can_have_their_own_join(project):
    edges = "q -> m -> a -> j -> out, a.error -> j2 -> out2"
    project.workflow(flow(edges, m=node("map"), a=ROUTED, j=node("join"), j2=node("join"), out2=SORRY))
    outputs = project.run("x\ny", replies={"a": [REFUSED, "Why"]})["outputs"]
    assert (outputs["out"], outputs["out2"]) == ("Why", "a model")


def test_the_error_branch_of_a_loop_gets_the_feedback(project):
    edges = "q -> a -> j -> g, a.error -> spare -> j, g.revise -> a.feedback, g.pass -> out"
    project.workflow(flow(edges, a=ROUTED, j=node("join"), g=node("grader", criteria="Good.")))
    replies = {"a": ["Draft", REFUSED], "g": [revise("Shorter."), PASS], "spare": [{"when": "Shorter.", "text": "Ok"}]}
    record = project.run(replies=replies)
    assert (ending(record), called(record)) == (("degraded", "Ok"), ["a", "g", "spare", "g"])


@pytest.mark.parametrize(
    ("edges", "nodes", "rule"),
    [
        ("q -> a -> out", {"a": ROUTED}, "dead-end"),
        (PLAIN, {}, "unknown-port"),
        ("q -> a -> out, a.error -> a.feedback", {"a": ROUTED}, "port-type"),
        ("q -> m -> a -> j -> out, a.error -> out2", {"a": ROUTED, "m": node("map"), "j": node("join")}, "fan-out"),
        ("q -> a, a.error -> out", {"a": node("router", branches={"error": ""}, on_error="route")}, "unknown-port"),
        (
            "q -> p, p.step -> a -> p.next, p.error -> p.next, p.done -> out",
            {"p": node("planner", on_error="route")},
            "loop-shape",
        ),
        (
            "q -> p, p.step -> a -> p.next, p.error -> b -> p.next, p.done -> out",
            {"p": node("planner", on_error="route")},
            "loop-shape",
        ),
    ],
)
def test_lint_refuses_an_error_port_that_is_wired_wrongly(project, edges, nodes, rule):
    project.workflow(flow(edges, **nodes))
    project.cli("lint", code=1)
    assert f"[{rule}]" in project.said()
