import json

import pytest

from runner.language.repo import Repo
from runner.lint.linter import Linter
from tests.support.flows import PASS, ending, flow, node, revise, warned
from tests.support.models import Answer
from tests.support.project import called

ROUTED = node("agent", on_error="route")
REFUSED = {"error": 400}
SORRY = node("output", text="{{ value.node }} {{ value.kind }}")
PLAIN = "q -> a -> out, a.error -> out2"
FETCH = node("fetch", sources=[{"files": "notes/*.md"}], new_only=True)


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


def fetching(project, edges, **nodes):
    for name in ("one", "two"):
        project.write(f"workflows/notes/{name}.md", f"# {name}\n\nAbout {name}.")
    project.workflow(flow(edges, news=FETCH, **nodes))


def fetched(record):
    return sorted(item["title"] for item in record["outputs"].get("news", []))


@pytest.mark.parametrize("mounted", [False, True])
def test_items_behind_a_failure_are_not_seen(project, either_database, mounted):
    if mounted:
        project.workflow(flow(PLAIN, a=ROUTED), "child")
        fetching(project, "news -> first -> m -> out", m=node("workflow", uses="child"))
    else:
        fetching(project, "news -> first -> a -> out, a.error -> out2", a=ROUTED)
    runs = [project.run(replies={"first": ["Text"], "m/a" if mounted else "a": [a]}) for a in (REFUSED, "Ok", "Ok")]
    assert [(run["status"], fetched(run)) for run in runs] == [
        ("degraded", ["one", "two"]),
        ("succeeded", ["one", "two"]),
        ("empty", []),
    ]


def test_a_failed_task_keeps_its_place_among_the_items_and_only_it_comes_again(project):
    edges = "news -> m -> a -> j -> out, a.error -> j"
    shown = node("output", text="{{ value | map(attribute='result') | list }}")
    fetching(project, edges, m=node("map"), a=ROUTED, j=node("join"), out=shown)
    record = project.run(replies={"a": [{"when": "About one", **REFUSED}, {"when": "About two", "text": "Ok"}]})
    results = {item["title"]: item["result"] for item in record["outputs"]["j"]}
    assert (results["one"]["kind"], results["two"]) == ("model", "Ok")
    assert fetched(project.run(replies={"a": ["Ok"]})) == ["one"]


def test_a_fetch_that_could_read_nothing_leaves_by_error(project):
    project.write("workflows/broken.xml", "<html>")
    news = node("fetch", sources=[{"feed": "broken.xml"}], on_error="route", retries=0)
    project.workflow(flow("news -> out, news.error -> out2", news=news, out2=SORRY))
    assert ending(project.run()) == ("degraded", "news source")


def test_a_retry_goes_on_along_the_error_branch(project, model, either_database):
    edges = "q -> a -> out, a.error -> spare -> out2"
    project.workflow(flow(edges, {"model": "openai:gpt-4o-mini"}, a=ROUTED))
    model.answer = lambda prompt: Answer(status=400)
    project.commit()
    failed = project.run("hi", code=1)
    model.answer = lambda prompt: "Sorry"
    record = project.cli(f"runs retry {failed['id']} --json")
    assert (ending(failed), record["output"], len(model.requests)) == (("failed", "spare", "model"), "out2", 3)


def test_lint_knows_the_fields_of_an_error(project):
    project.workflow(flow(PLAIN, a=ROUTED, out2=node("output", text="{{ value.mesage }}")))
    project.cli("lint", code=1)
    assert "Did you mean 'message'?" in project.said()


@pytest.mark.parametrize(
    ("edges", "nodes", "calls"),
    [
        ("q -> a -> b -> out, a.error -> c -> d -> out2", {}, 3),
        ("q -> m -> a -> j -> b -> out, a.error -> j2 -> c -> out2", {"m": node("map", max_tasks=3)}, 5),
        ("q -> m -> b -> j -> out, m.error -> a -> out2, a.error -> out3", {"m": node("map", on_error="route")}, 50),
        (
            "q -> r, r.on -> j, r.error -> j, j -> s, s.again -> r.feedback, s.else -> out, s.exhausted -> out2",
            {
                "r": node("router", branches={"on": ""}, on_error="route"),
                "s": node("switch", cases={"again": "value"}, max_attempts=3),
            },
            6,
        ),
        (
            "q -> p, p.step -> a -> p.next, a.error -> p.next, p.done -> out",
            {"p": node("planner", max_steps=3, max_replans=2)},
            11,
        ),
    ],
)
def test_the_ceiling_counts_the_failed_node_and_its_error_branch(project, edges, nodes, calls):
    known = {"a": ROUTED, "j": node("join"), "j2": node("join")}
    used = {name: one for name, one in known.items() if name in flow(edges)["nodes"]}
    project.workflow(flow(edges, **used | nodes))
    project.cli("lint")
    linter = Linter(Repo(project.root))
    assert linter.ceilings.of(linter.workflow("w")).calls == calls


def test_an_error_in_a_maps_body_gives_back_only_its_own_item(project):
    body = flow(PLAIN, q=node("input", text="{{ value.title }}"), a=ROUTED)
    fetching(project, "news -> m -> out", m=node("map", body=body))
    project.run(replies={"m/a": [{"when": "one", **REFUSED}, {"when": "two", "text": "Ok"}]})
    assert fetched(project.run(replies={"m/a": ["Ok"]})) == ["one"]
