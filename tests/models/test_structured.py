"""The kinds that need a structured reply, over HTTP."""

import json

import pytest

from tests.support.flows import ending, flow, node
from tests.support.project import called

EDGES = (
    "q -> r, r.facts -> lead -> a -> j -> g, g.revise -> lead.feedback, g.pass -> p, p.step -> p.next, p.done -> out"
)
NODES = {
    "r": node("router", branches={"facts": "Questions of fact.", "other": "All else."}),
    "lead": node("supervisor", max_tasks=2),
    "a": node("agent", max_tokens=20),
    "j": node("join"),
    "g": node("grader", criteria="It names a city.", max_attempts=1),
    "p": node("planner", max_steps=1),
}


@pytest.mark.parametrize("name", ["openai:gpt-4o-mini", "anthropic:claude-haiku-4-5"])
def test_through_each_providers_client(project, model, name):
    project.workflow(flow(f"{EDGES}, r.other -> out2", **NODES))
    tasks = {"tasks": [{"task": "Name it", "worker": "a"}]}
    replies = iter([{"branch": "fact"}, {"branch": "facts"}, tasks, "Paris", {"verdict": "pass"}, {"steps": ["Say"]}])
    model.answer = lambda prompt: json.dumps(next(replies))
    record = project.run("France's capital?", "--model", name)
    assert (record["status"], called(record)) == ("succeeded", ["r", "r", "lead", "a", "g", "p"])
    assert record["decisions"] == {"r": ["facts"], "lead": ["a"], "g": ["pass"], "p": ["step", "done"]}
    asks_for_a_shape = [True, True, True, False, True, True] if name.startswith("openai") else [False] * 6
    assert ["response_format" in request for request in model.requests] == asks_for_a_shape


@pytest.mark.real_model
@pytest.mark.parametrize(
    ("edges", "choices"),
    [
        ("q -> r, r.facts -> out, r.other -> out2", {"facts", "other"}),
        ("q -> g, g.pass -> out, g.revise -> out2", {"pass", "revise"}),
        ("q -> lead -> a -> j -> out", {"a"}),
    ],
)
def test_on_the_small_real_model(project, edges, choices):
    asked = edges.replace(",", "").split()[2]
    project.workflow(flow(edges, **{name: NODES[name] for name in NODES if name in edges.replace(",", "").split()}))
    record = project.run("What is the capital of France?", "--model", "local:tiny")
    assert ending(record)[1] and set(record["decisions"][asked]) <= choices
    assert called(record).count(asked) == 1 and record["output_tokens"] > 0 and record["cost_usd"] == 0
