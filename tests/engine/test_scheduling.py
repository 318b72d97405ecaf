"""What starts when, with one branch slower than another."""

import json
import time

import pytest

from tests.support.flows import PASS, ending, flow, node, revise
from tests.support.models import Answer
from tests.support.project import called, until
from tests.support.web import serve

OPENAI = {"model": "openai:gpt-4o-mini"}
STORY = {"id": "1", "title": "Ships came in", "url": "https://example.com/ships"}
FEED = json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "News", "items": [STORY]})
TWO_BRANCHES = "q -> a1 -> a2 -> j, q -> b1 -> b2 -> j"


def agents(*names):
    return {name: node("agent", instructions=f"You are {name}.") for name in names}


def asked(model, name):
    return [prompt for prompt in model.prompts if f"You are {name}." in prompt]


@pytest.mark.parametrize("mounted", [False, True])
def test_a_quick_branch_does_not_wait_for_a_slow_one(project, model, mounted):
    branches = flow(f"{TWO_BRANCHES}, j -> out", OPENAI, j=node("join"), **agents("a1", "a2", "b1", "b2"))
    project.workflow(branches, "child" if mounted else "w")
    if mounted:
        project.workflow(flow("q -> m -> out", m=node("workflow", uses="child")))

    def answer(prompt):
        if "You are a1." in prompt:
            until(lambda: asked(model, "b2"), 10)
        return "Done"

    model.answer = answer
    assert ending(project.run("Go")) == ("succeeded", "### a2\n\nDone\n\n### b2\n\nDone")
    assert len(model.prompts) == 4 and "You are a2." in model.prompts[-1]


def test_a_join_waits_for_a_start_that_no_edge_enters(project):
    project.write("workflows/news.json", FEED)
    nodes = {"j": node("join"), "f": node("fetch", sources=[{"feed": "news.json"}])}
    project.workflow(flow("q -> j -> out, f -> j", **nodes))
    assert {"### q", "### f"} <= set(project.run("Go")["answer"].splitlines())


def test_a_branch_goes_on_beside_an_approval_and_is_not_run_again(project):
    edges = "q -> ask, ask.approved -> j, ask.rejected -> out2, q -> a -> b -> c -> j -> out"
    project.workflow(flow(edges, ask=node("approval"), j=node("join")))
    record = project.run("Go", replies={"a": ["A"], "b": ["B"], "c": ["C"]}, code=3)
    assert (record["status"], called(record)) == ("waiting", ["a", "b", "c"])
    record = project.cli(f"approve {record['id']} --json", *project.script({}))
    assert (ending(record), called(record)) == (("succeeded", "### ask\n\nGo\n\n### c\n\nC"), ["a", "b", "c"])


@pytest.mark.parametrize("slow", ["a1", "b1"])
def test_a_template_sees_the_other_branch_of_its_loop_whichever_is_slow(project, model, slow):
    nodes = agents("head", "a1", "b1", "b2", "b3") | {"j": node("join"), "g": node("grader", criteria="Good.")}
    nodes["a2"] = node("agent", instructions="You are a2.", prompt="Saw [{{ nodes.b1 }}] [{{ nodes.b3 }}]")
    edges = "q -> head -> a1 -> a2 -> j, head -> b1 -> b2 -> b3 -> j -> g, g.revise -> head.feedback, g.pass -> out"
    project.workflow(flow(edges, OPENAI, **nodes))
    verdicts = [revise(), PASS]

    def answer(prompt):
        if "Criteria" in prompt:
            return json.dumps(verdicts.pop(0))
        return Answer(f"lap {3 - len(verdicts)}", wait=0.2 if f"You are {slow}." in prompt else 0)

    model.answer = answer
    project.run("Go")
    first, second = asked(model, "a2")
    assert "Saw [lap 1] []" in first and "Saw [lap 2] [lap 1]" in second


def test_what_a_guard_blocks_is_kept_from_a_quicker_branch_beside_it(project, model):
    nodes = agents("a", "b1", "b2") | {"g": node("guard", rules={"email": "block"})}
    nodes["b3"] = node("agent", instructions="You are b3.", prompt="{{ nodes.b1 }}")
    edges = "q -> a -> g, g.allowed -> out, g.blocked -> out2, q -> b1 -> b2 -> b3 -> out3"
    project.workflow(flow(edges, OPENAI, **nodes))
    model.answer = lambda prompt: (
        Answer("Ask ann@example.com", wait=0.3 * ("You are a." in prompt)) if "Go" in prompt else "Fine"
    )
    project.run("Go")
    (prompt,) = asked(model, "b3")
    assert "Ask " in prompt and "ann@example.com" not in prompt


def test_a_grader_knows_the_links_of_a_slow_source_beside_it(project):
    with serve({"/news.json": lambda request: time.sleep(0.3) or FEED}) as site:
        nodes = {"f": node("fetch", sources=[{"feed": f"{site.url}/news.json"}])}
        nodes["g"] = node("grader", checks={"grounded_links": True})
        project.workflow(flow("q -> a -> g, g.pass -> out, g.revise -> out2, f -> out3", **nodes))
        assert project.run("Go", replies={"a": [f"See {STORY['url']}"]})["decisions"]["g"] == ["pass"]
