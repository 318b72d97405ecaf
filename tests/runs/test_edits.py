"""An approver's edit obeys the `output_schema` of the agent that wrote the candidate."""

import json

import pytest

from tests.support.flows import PASS, flow, node

SCHEMA = {"type": "object", "properties": {"score": {"type": "integer"}}, "required": ["score"]}
DRAFT, GOOD, BAD = {"score": 1, "by": "kim@example.com"}, {"score": 2}, {"score": "high"}
WRITER = node("agent", output_schema=SCHEMA)
ASKS = "ok.approved -> out, ok.rejected -> out2"


def approve(project, run, edit, code=0):
    file = str(project.write("edit.txt", edit if isinstance(edit, str) else json.dumps(edit)))
    return project.cli("approve", run, "--edit", file, *["--json"] * (code != 2), code=code)


def refuse(project, run, writer="a"):
    approve(project, run, BAD, code=2)
    said = " ".join(project.said().split())
    assert f"`output_schema` of {writer!r}" in said and '`score` is "high", but must be a whole number' in said
    record = project.cli("runs show --json", run)
    assert record["status"] == "waiting"


@pytest.mark.parametrize(
    ("edges", "nodes"),
    [
        ("a -> ok", {}),
        ("a -> g, g.pass -> ok, g.revise -> a.feedback", {"g": node("grader", criteria="Good.")}),
        ("a -> g, g.allowed -> ok", {"g": node("guard", rules={"email": "redact"})}),
        ("a -> s, s.yes -> ok, s.else -> out3", {"s": node("switch", cases={"yes": "value.score > 0"})}),
        ("a -> j -> ok", {"j": node("join")}),
        ("a -> m -> ok", {"m": node("workflow", uses="relay")}),
    ],
)
def test_through_nodes_that_pass_the_value_on(project, edges, nodes):
    project.workflow(flow("q -> out", {"inputs": {"text": {"type": "object"}}}), "relay")
    project.workflow(flow(f"q -> a, {edges}, {ASKS}", a=WRITER, ok=node("approval"), **nodes))
    replies = {"a": [{"data": DRAFT}]} | ({"g": [PASS]} if "g.pass" in edges else {})
    run = project.run(replies=replies, code=3)["id"]
    refuse(project, run)
    assert approve(project, run, GOOD)["outputs"]["out"] == GOOD


def test_after_an_earlier_approver_s_edit(project, either_database):
    edges = f"q -> a -> first, first.approved -> ok, first.rejected -> out3, {ASKS}"
    project.workflow(flow(edges, a=WRITER, first=node("approval"), ok=node("approval")))
    run = project.run(replies={"a": [{"data": DRAFT}]}, code=3)["id"]
    approve(project, run, {"score": 5}, code=3)
    refuse(project, run)


def test_out_of_a_mount_with_its_overrides(project):
    project.workflow(flow("q -> a -> out"), "child")
    mount = node("workflow", uses="child", overrides={"a": {"output_schema": SCHEMA}})
    project.workflow(flow(f"q -> m -> ok, {ASKS}", m=mount, ok=node("approval")))
    run = project.run(replies={"m/a": [{"data": DRAFT}]}, code=3)["id"]
    refuse(project, run, "m/a")
    assert approve(project, run, GOOD)["outputs"]["out"] == GOOD


@pytest.mark.parametrize(("kind", "result"), [("object", GOOD), ("string", json.dumps(GOOD))])
@pytest.mark.parametrize("given", [{}, {"with": {"text": "{{ nodes.a }}"}}])
def test_into_a_mount_where_it_keeps_the_type_of_the_input(project, kind, result, given):
    project.workflow(flow(f"q -> ok, {ASKS}", {"inputs": {"text": {"type": kind}}}, ok=node("approval")), "child")
    project.workflow(flow("q -> a -> m -> out", a=WRITER, m=node("workflow", uses="child", **given)))
    run = project.run(replies={"a": [{"data": DRAFT}]}, code=3)["id"]
    refuse(project, run)
    assert approve(project, run, GOOD)["outputs"]["out"] == result


def test_one_element_of_a_list(project):
    schema = {"type": "array", "items": {"$ref": "#/$defs/one"}, "$defs": {"one": SCHEMA}}
    project.workflow(flow(f"q -> ok, {ASKS}", {"inputs": {"text": {"type": "object"}}}, ok=node("approval")), "child")
    nodes = {"each": node("map"), "m": node("workflow", uses="child"), "j": node("join")}
    project.workflow(flow("q -> a -> each -> m -> j -> out", a=node("agent", output_schema=schema), **nodes))
    run = project.run(replies={"a": [{"data": [DRAFT]}]}, code=3)["id"]
    refuse(project, run)
    assert approve(project, run, GOOD)["outputs"]["out"] == GOOD


def test_text_with_a_schema(project):
    writer = node("agent", output_schema={"enum": ["high", "low"]})
    project.workflow(flow(f"q -> a -> ok, {ASKS}", a=writer, ok=node("approval")))
    run = project.run(replies={"a": [{"data": "high"}]}, code=3)["id"]
    approve(project, run, "medium", code=2)
    assert approve(project, run, "low\n")["answer"] == "low"


def test_an_agent_with_no_schema_is_not_bound_by_an_earlier_one(project):
    project.workflow(flow(f"q -> a -> b -> ok, {ASKS}", a=WRITER, ok=node("approval")))
    run = project.run(replies={"a": [{"data": DRAFT}], "b": [json.dumps(DRAFT)]}, code=3)["id"]
    assert approve(project, run, "My words.")["answer"] == "My words."
