import json
import os
import signal

import pytest

from runner.tracing.settings import CAPTURE_VARIABLE
from tests.support.batched_run import after_a_batched_run
from tests.support.models import Answer
from tests.support.project import until
from tests.support.rig import PAID, WAITS
from tests.support.web import Reply, serve

on_sqlite = pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)
CHAT = "chat claude-haiku-4-5"
ASKS = """
    model: anthropic:claude-haiku-4-5
    tools: {lookup: {type: web_fetch}}
    nodes: {q: {type: input}, a: {type: agent, tools: [lookup], retries: 0}, out: {type: output}}
    edges: [q -> a -> out]
"""


def ask_with_a_tool(project, model, text="PRIVATE question"):
    project.workflow(ASKS)
    turns = [Answer(tool="PRIVATE_tool"), Answer(tool="lookup", args={"PRIVATE": 1}), Answer("PRIVATE reply")]
    model.answer = lambda prompt: turns.pop(0)
    return project.run(text)


@pytest.mark.long
def test_a_run_is_one_trace_with_tokens_cost_and_commit_and_no_text(project, model, otlp):
    os.environ |= {"OTEL_EXPORTER_OTLP_HEADERS": "x-team=k3y1nHeader9", "OTEL_RESOURCE_ATTRIBUTES": "team=news"}
    project.workflow(ASKS)
    commit, record = project.commit(), ask_with_a_tool(project, model)
    assert otlp.tree() == [
        "invoke_workflow w",
        "node a",
        *[f"node a > {CHAT}"] * 3,
        "node a > execute_tool lookup!",
        "node a > execute_tool unknown!",
        "node out",
        "node q",
    ]
    assert otlp.spans("chat")[-1].attributes == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "anthropic",
        "gen_ai.request.model": "claude-haiku-4-5",
        "gen_ai.request.max_tokens": model.requests[0]["max_tokens"],
        "gen_ai.response.model": "claude-haiku-4-5",
        "gen_ai.response.id": "reply",
        "gen_ai.response.finish_reasons": ["stop"],
        "gen_ai.usage.input_tokens": 1000,
        "gen_ai.usage.output_tokens": 500,
        "cronograph.call.cost_usd": pytest.approx(0.0035),
        "cronograph.call.batched": False,
        "cronograph.node.name": "a",
        "cronograph.run.id": record["id"],
        "vcs.ref.head.revision": commit,
    }
    (root,) = otlp.spans("invoke_workflow")
    told = ("status", "commit", "cost_usd", "input_tokens", "output_tokens")
    assert [root.attributes[f"cronograph.run.{name}"] for name in told] == [record[name] for name in told]
    assert (root.resource["service.name"], root.resource["team"]) == ("cronograph", "news")
    assert otlp.site.requests[0].headers["x-team"] == "k3y1nHeader9"
    assert "PRIVATE" not in otlp.sent()


@pytest.mark.long
def test_text_is_sent_when_asked_for_and_secrets_never(project, model, otlp):
    headers = "Authorization=Bearer%20t0k3nOfOurs,x-team=k3y1nHeader9"
    project.write(".env", f"{CAPTURE_VARIABLE}=SPAN_ONLY\nOTEL_EXPORTER_OTLP_HEADERS={headers}\nOTEL_SERVICE_NAME=ours")
    ask_with_a_tool(project, model, "Is anthropic-test-key or t0k3nOfOurs or k3y1nHeader9 right?")
    last, tool = otlp.spans("chat")[-1], otlp.spans("execute_tool lookup")[0]
    asked = json.loads(last.attributes["gen_ai.input.messages"])
    assert [message["role"] for message in asked][-5:] == ["user", "assistant", "tool", "assistant", "tool"]
    assert "Is ${ANTHROPIC_API_KEY} or ${OTEL_EXPORTER_OTLP_HEADERS}" in asked[-5]["parts"][0]["content"]
    assert json.loads(last.attributes["gen_ai.output.messages"]) == [
        {"role": "assistant", "parts": [{"type": "text", "content": "PRIVATE reply"}], "finish_reason": "stop"}
    ]
    assert (tool.attributes["gen_ai.tool.call.arguments"], tool.error[:6]) == ('{"PRIVATE": 1}', "Error:")
    assert last.resource["service.name"] == "ours"
    for secret in ("anthropic-test-key", "t0k3nOfOurs", "k3y1nHeader9"):
        assert secret not in otlp.sent() and secret.encode() not in project.stored()


def test_what_a_guard_blocks_is_not_sent_as_text(project, otlp):
    os.environ[CAPTURE_VARIABLE] = "true"
    project.workflow("""
        model: anthropic:claude-haiku-4-5
        nodes:
          q: {type: input}
          a: {type: agent}
          g: {type: guard, rules: {email: block}}
          out: {type: output}
          no: {type: output}
        edges: [q -> a -> g, g.allowed -> out, g.blocked -> no]
    """)
    assert project.run("Who?", replies={"a": ["Write to pat@example.com today."]})["output"] == "no"
    assert "Write to" in otlp.sent() and "pat@example.com" not in otlp.sent()


@pytest.mark.long
def test_a_failure_is_a_status_without_its_text_and_a_retry_joins_the_trace(project, model, otlp):
    project.workflow(PAID)
    model.answer = lambda prompt: Answer(status=400, error="PRIVATE complaint")
    record = project.run(code=1)
    assert otlp.tree() == ["invoke_workflow w!", f"node a > {CHAT}!", "node a!", "node q"]
    assert {span.attributes["error.type"] for span in otlp.spans() if span.error == ""} == {"model"}
    assert "PRIVATE" in record["error"]["message"] and "PRIVATE" not in otlp.sent()
    model.answer = lambda prompt: "Fine."
    project.cli("runs retry", record["id"])
    again = [path.removeprefix("invoke_workflow w > ") for path in otlp.tree() if "w > " in path]
    assert again == ["node a", f"node a > {CHAT}", "node out", "node q"]


def test_the_nodes_of_a_mount_and_of_a_map_s_tasks_have_their_places(project, otlp):
    project.workflow("{nodes: {q: {type: input}, out: {type: output}}, edges: [q -> out]}", "inner")
    project.workflow("""
        inputs: {words: {type: array, default: [a, b]}}
        nodes:
          q: {type: input, text: "{{ inputs.words }}"}
          each: {type: map}
          m: {type: workflow, uses: inner}
          all: {type: join}
          out: {type: output}
        edges: [q -> each -> m -> all -> out]
    """)
    project.run()
    assert [path for path in otlp.tree() if "node m" in path] == [
        path for path in ("node m", "node m > node m/out", "node m > node m/q") for _ in "ab"
    ]
    assert len({span.parent for span in otlp.spans("node m/")}) == 2


@pytest.mark.long
def test_another_process_carries_the_trace_on_after_an_approval(project, otlp):
    project.workflow(WAITS)
    assert project.start("approve", project.run(code=3)["id"]).wait() == 0
    assert otlp.tree() == ["invoke_workflow w", "node ask", "node out", "node q"]


@pytest.mark.long
def test_a_call_that_the_repo_s_python_makes_is_under_its_node(project, model, otlp):
    asks = "def go(value):\n    return ChatOpenAI(model='gpt-4o').invoke('Hi').text"
    project.write("workflows/own.py", f"from langchain_openai import ChatOpenAI\n{asks}")
    nodes = "{q: {type: input}, p: {type: python, call: 'own.py:go'}, out: {type: output}}"
    project.workflow(f"{{nodes: {nodes}, edges: [q -> p -> out]}}")
    record = project.run()
    assert "node p > chat gpt-4o" in otlp.tree()
    assert otlp.spans("chat")[0].attributes["cronograph.call.cost_usd"] == pytest.approx(record["cost_usd"])


def test_cancelling_a_waiting_run_ends_its_trace(project, otlp):
    project.workflow(WAITS)
    project.cli("runs cancel", project.run(code=3)["id"])
    assert otlp.tree() == ["invoke_workflow w", "node q"]
    assert otlp.spans("invoke")[0].attributes["cronograph.run.status"] == "cancelled"


def test_a_sampler_keeps_or_drops_a_run_whole_and_tests_are_not_traced(project, otlp):
    project.workflow("{nodes: {q: {type: input}, out: {type: output}}, edges: [q -> out]}")
    project.write("workflows/w.tests.yaml", "cases: [{name: plain, inputs: {text: A}, expect: {answer: A}}]")
    project.cli("test w")
    os.environ |= {"OTEL_TRACES_SAMPLER": "parentbased_traceidratio", "OTEL_TRACES_SAMPLER_ARG": "0"}
    project.run("A")
    assert otlp.spans() == []


@pytest.mark.long
def test_the_daemon_s_retry_and_a_later_delivery_join_the_trace(rig, model, otlp):
    turns = [Answer(status=500), Answer()]
    model.answer, rig.site.routes["/hook"] = lambda prompt: turns.pop(0), [Reply(status=503), ""]
    rig.project.workflow(PAID)
    rig.schedule(retries=1)
    rig.deploy()
    rig.reach("01:00", "01:05", "01:10")
    again = ["deliver webhook-1", "deliver webhook-1!", "node a", f"node a > {CHAT}", "node out"]
    first = ["invoke_workflow w!", f"node a > {CHAT}!", "node a!", "node q"]
    assert otlp.tree() == sorted(["invoke_workflow w", *(f"invoke_workflow w > {path}" for path in again), *first])
    assert [span.attributes["cronograph.run.status"] for span in otlp.spans("invoke")] == ["retrying", "succeeded"]


@pytest.mark.long
@on_sqlite
def test_a_call_in_a_batch_is_in_the_trace_once(rig, otlp):
    with after_a_batched_run(rig, PAID.replace("model: anthropic:claude-haiku-4-5", "")):
        pass
    assert otlp.tree() == ["deliver webhook-1", "invoke_workflow w", "node a", f"node a > {CHAT}", "node out", "node q"]
    call = otlp.spans("chat")[0].attributes
    assert (call["cronograph.call.batched"], call["cronograph.call.cost_usd"]) == (True, pytest.approx(0.00175))


@pytest.mark.long
def test_a_daemon_that_is_killed_mid_node_leaves_one_whole_trace(project, model, otlp):
    turns = [Answer(tool="lookup"), Answer(hold=True), Answer()]
    model.answer = lambda prompt: turns.pop(0)
    with serve({"*": ""}) as site:
        project.workflow(ASKS.replace("{type: input}", "{type: input, text: Go.}"))
        project.write("schedules/s.yaml", {"workflow": "w", "every": "2s", "deliver": [{"webhook": site.url}]})
        project.commit()
        first = project.start("daemon")
        until(lambda: len(model.prompts) == 2 and otlp.spans("execute_tool"))
        os.killpg(first.pid, signal.SIGKILL)
        first.wait()
        project.cli("schedules pause s")
        second = project.start("daemon")
        until(lambda: second.events("delivery.sent"))
        second.terminate()
        assert second.wait() == 0
    assert otlp.tree() == [
        "deliver webhook-1",
        "invoke_workflow w",
        "node a",
        *[f"node a > {CHAT}"] * 2,
        "node a > execute_tool lookup!",
        "node out",
        "node q",
    ]
