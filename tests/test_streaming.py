"""Events from Python and from `run --stream`, and a workflow as a LangGraph that runs."""

import asyncio
import json
import operator
import os
import threading
from typing import Annotated, TypedDict

import pytest
from click.testing import CliRunner
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

import runner
from runner.cli import cronograph
from tests.support.flows import flow, node, sent
from tests.support.models import Answer
from tests.support.project import until

TOP = {"model": "openai:gpt-4o-mini"}


def loaded(project, edges="q -> a -> out", top=TOP, **nodes):
    return runner.load_workflow(project.workflow(flow(edges, top, **nodes)))


def text_of(events):
    return "".join(event["text"] for event in events if event["event"] == "token")


@pytest.mark.parametrize(("name", "usd"), [("openai:gpt-4o-mini", 0.00045), ("anthropic:claude-haiku-4-5", 0.0035)])
def test_tokens_come_before_the_reply_ends_and_its_usage_is_recorded(project, model, name, usd):
    seen, in_time, events = threading.Event(), [], []
    model.answer = lambda prompt: Answer(midway=lambda: in_time.append(seen.wait(30)))
    for event in loaded(project, top={"model": name}).stream("Hi"):
        events.append(event)
        if event["event"] == "token":
            seen.set()
    record = events.pop()["record"]
    assert events[2:6] == [
        {"event": "node_started", "node": "a"},
        {"event": "token", "node": "a", "call": 1, "text": "A re"},
        {"event": "token", "node": "a", "call": 1, "text": "ply."},
        {"event": "node_finished", "node": "a"},
    ]
    assert (in_time, record.answer, record.cost_usd) == ([True], "A reply.", pytest.approx(usd))


def test_an_agent_uses_its_tools_while_it_streams(project, model):
    model.answer = lambda prompt: Answer(tool="flows") if len(model.prompts) == 1 else "Done."
    workflow = loaded(project, top=TOP | {"tools": {"flows": {"type": "workflows"}}}, a=node("agent", tools=["flows"]))
    events = list(workflow.stream("Hi"))
    assert (text_of(events), len(events[-1]["record"].tool_calls)) == ("Done.", 1)


def test_a_server_that_will_not_stream_is_asked_plainly(project, model):
    model.answer = lambda _: Answer(status=400, error="Cannot stream") if model.requests[-1]["stream"] else "Whole."
    assert text_of(loaded(project).stream("Hi")) == "Whole."


@pytest.mark.parametrize("before", ["", "a", "ab", "abc"])
def test_a_secret_that_spans_tokens_is_not_streamed(project, model, before):
    os.environ["SHOP_TOKEN"] = "shh-shh-1234-shh"
    model.answer = lambda prompt: f"{before} shh-shh-shh-1234-shh and shh"
    assert text_of(loaded(project).stream("Hi")) == f"{before} shh-${{SHOP_TOKEN}} and shh"


@pytest.mark.parametrize("rule", ["block", "redact"])
@pytest.mark.parametrize("writer", [node("agent"), node("workflow", uses="child")])
def test_nothing_is_streamed_ahead_of_a_guard(project, model, rule, writer):
    model.answer = lambda prompt: "Write to ann@example.com"
    project.workflow(flow("q -> a -> out", TOP), "child")
    edges = "q -> a -> g, g.allowed -> out" + (", g.blocked -> out_no" if rule == "block" else "")
    events = list(loaded(project, edges, a=writer, g=node("guard", rules={"email": rule})).stream("Hi"))
    assert (text_of(events), len(model.requests)) == ("", 1)


def test_closing_the_stream_cancels_the_run(project, model):
    model.answer = lambda prompt: Answer(hold=True)
    events = loaded(project).stream("Hi")
    next(events), until(lambda: model.requests), events.close()
    assert [run["status"] for run in project.runs()] == ["cancelled"]


def test_the_command_prints_each_reply_once_or_json_lines(project, model):
    loaded(project)
    assert project.cli("run w Hi --stream") == "A reply.\n" and "a: started" in project.said()
    script = project.script({"a": "Scripted."})
    printed = CliRunner().invoke(cronograph, ["-C", str(project.root), "run", "w", "Hi", "--stream", "--json", *script])
    events = [json.loads(line) for line in printed.stdout.splitlines()]
    assert text_of(events) == "Scripted."
    assert events[-1] == {
        "event": "run_finished",
        "record": project.cli("runs show --json", events[-1]["record"]["id"]),
    }


def test_a_thread_is_continued_by_run_and_by_the_graph(project, model):
    workflow = loaded(project, a=node("agent", history=True))
    workflow.run("One", thread="t")
    workflow.graph.invoke({"text": "Two"}, {"configurable": {"thread_id": "t"}})
    assert [text for role, text in sent(model.requests[-1]) if role == "user"] == ["One", "Two"]


def test_an_input_named_thread_is_still_an_input(project):
    out = node("output", text="{{ inputs.thread }}")
    assert loaded(project, "q -> out", {"inputs": {"thread": {}}}, out=out).ask(thread=7) == "7"


def test_the_graph_runs_in_each_way(project, model):
    graph = loaded(project).graph

    async def in_a_loop():
        return [await graph.ainvoke({"text": "Hi"}), *[part["w"] async for part in graph.astream({"text": "Hi"})]]

    results = [graph.invoke({"text": "Hi"}), *(part["w"] for part in graph.stream("Hi")), *asyncio.run(in_a_loop())]
    assert {result["run_id"]: result["answer"] for result in results} == {
        run["id"]: "A reply." for run in project.runs()
    }
    assert len(results) == 4
    assert text_of(graph.stream({"text": "Hi"}, stream_mode="custom")) == "A reply."
    with pytest.raises(runner.CronographError, match="txt"):
        graph.invoke({"txt": "Hi"})


class Outer(TypedDict):
    text: str
    answer: str
    log: Annotated[list[str], operator.add]


@pytest.mark.parametrize("is_async", [False, True])
def test_the_graph_is_a_subgraph(project, model, is_async):
    steps = [("inner", loaded(project).graph), ("after", lambda state: {"log": [state["answer"]]})]
    outer = StateGraph(Outer).add_sequence(steps).add_edge(START, "inner").compile(InMemorySaver())
    given = ({"text": "Hi", "log": ["first"]}, {"configurable": {"thread_id": "t"}})
    state = asyncio.run(outer.ainvoke(*given)) if is_async else outer.invoke(*given)
    assert state == {"text": "Hi", "answer": "A reply.", "log": ["first", "A reply."]}
    assert [run["status"] for run in project.runs()] == ["succeeded"]
    assert "inner:a" in outer.get_graph(xray=True).nodes
    assert outer.get_state(given[1], subgraphs=True).values == state


def test_the_graph_raises_if_its_run_fails_or_waits(project, model):
    model.answer = lambda prompt: Answer(status=400)
    with pytest.raises(runner.CronographError, match=r"failed.*HTTP 400"):
        loaded(project).graph.invoke({"text": "Hi"})
    with pytest.raises(runner.CronographError, match="waiting"):
        loaded(project, "q -> ok, ok.approved -> out, ok.rejected -> out_no", ok=node("approval")).graph.invoke("Hi")
