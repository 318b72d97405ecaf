import json

import pytest

from tests.support import models
from tests.support.models import Answer

TOOL = {"type": "python", "call": "tools.py:f"}
PROVIDERS = ["openai:gpt-5-mini", "anthropic:claude-haiku-4-5"]
SOURCE = """
    import os, pathlib, time
    def f(word: str, after: str = "") -> str:
        "Shout a word."
        with open("calls", "a") as calls:
            print(word, file=calls)
        while after not in pathlib.Path("calls").read_text():
            time.sleep(0.05)
        if word == "raise":
            raise ValueError("not that word")
        if word == "crash":
            os._exit(1)
        return {"long": "x" * 30_000, "odd": "a\\0b", "key": os.environ.get("SHOP_TOKEN")}.get(word, word.upper())
"""


@pytest.fixture
def ran(project, agent):
    """The words that the function was really called with."""
    project.write("workflows/w/tools.py", SOURCE)
    agent.given(TOOL)
    calls = project.write("workflows/w/calls", "")
    return lambda: calls.read_text().split()


def shout(word):
    return {"tool": "t", "args": {"word": word}, "usage": {"input_tokens": 10}}


def answer_in_turn(model, *answers):
    waiting = list(answers)
    model.answer = lambda _: waiting.pop(0)


def call_raw(monkeypatch, *calls):
    """Has the OpenAI server make these (id, arguments) calls wherever it would make one."""
    plain = models._openai

    def several(answer, call_id):
        body = plain(answer, call_id)
        if answer.tool:
            body["choices"][0]["message"]["tool_calls"] = [
                {"id": id, "type": "function", "function": {"name": "t", "arguments": text}} for id, text in calls
            ]
        return body

    monkeypatch.setattr(models, "_openai", several)


def results_sent(model):
    return [
        (sent["tool_call_id"], sent["content"]) for sent in model.requests[-1]["messages"] if sent["role"] == "tool"
    ]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_results_and_errors_reach_each_provider(project, model, ran, provider):
    answer_in_turn(model, Answer(tool="t", args={"word": "raise"}), Answer(tool="t", args={"word": "tea"}), "Done.")
    record = project.run("hi", "--model", provider)
    error = "Error: workflows/w/tools.py, line 9: ValueError: not that word"
    assert (record["status"], record["answer"], record["input_tokens"]) == ("succeeded", "Done.", 3000)
    assert [
        (call["node"], call["tool"], call["args"], call["result"], call["failed"]) for call in record["tool_calls"]
    ] == [
        ("a", "t", {"word": "raise"}, error, True),
        ("a", "t", {"word": "tea"}, "TEA", False),
    ]
    assert "Shout a word." in json.dumps(model.requests[0]["tools"])
    assert [(error in prompt, "TEA" in prompt) for prompt in model.prompts] == [
        (False, False),
        (True, False),
        (True, True),
    ]


def test_runs_show_lists_the_calls(project, ran):
    record = project.run("hi", replies={"a": [shout("tea"), "Done."]})
    lines = [line.split() for line in project.cli("runs show", record["id"]).splitlines()]
    assert ["a", "t", '{"word":', '"tea"}', "TEA"] in lines


def test_max_turns_fails_the_node_with_its_spend(project, agent, ran):
    agent.given(TOOL, max_turns=2)
    record = project.run("hi", replies={"a": [shout("one"), shout("two"), "Too late."]}, code=1)
    message = "It was still calling tools after 2 turns. See `max_turns`."
    assert record["error"] == {"kind": "exhausted", "node": "a", "message": message}
    assert (record["input_tokens"], ran()) == (20, ["one"])


@pytest.mark.long
def test_a_function_may_raise_in_every_turn(agent, ran):
    assert len(agent.results(*[("t", {"word": "raise"})] * 4)) == 4


def test_a_tool_that_is_broken_for_three_turns_stops_the_spending(project, ran):
    record = project.run("hi", replies={"a": [shout("crash")] * 5}, code=1)
    assert (record["error"]["kind"], len(record["calls"])) == ("tool", 3)
    assert record["error"]["message"].startswith("The tool 't' failed in 3 turns in a row. tools.py:f gave no result")


@pytest.mark.long
def test_the_node_s_own_time_limit_is_not_the_tool_s_error(project, agent, ran):
    agent.given(TOOL, timeout="4s", retries=0)
    record = project.run("hi", replies={"a": [{"tool": "t", "args": {"word": "a", "after": "never"}}, "No."]}, code=1)
    assert record["error"] == {"kind": "timeout", "node": "a", "message": "The node timed out after 4s."}


def test_an_unlisted_tool_or_a_wrong_call_is_never_run(project, ran):
    project.workflow(
        """
        tools: {t: {type: python, call: "w/tools.py:f"}, other: {type: python, call: "w/tools.py:f"}}
        nodes: {q: {type: input}, a: {type: agent, tools: [t]}, b: {type: agent, tools: [other]}, out: {type: output}}
        edges: [q -> a -> b -> out]
        """,
        "two",
    )
    calls = [{"tool": "other", "args": {"word": "a"}}, {"tool": "t", "args": {"word": "a", "loud": True}}]
    record = project.run("hi", name="two", replies={"a": [*calls, "Done."], "b": ["Done."]})
    assert [call["result"] for call in record["tool_calls"]] == [
        "Error: There is no tool 'other'. Known tools: t.",
        "Error: The call has no key 'loud'.",
    ]
    assert ran() == []


def test_parallel_calls_run_together_and_keep_their_order(project, model, ran, monkeypatch):
    call_raw(monkeypatch, ("x", '{"word": "one", "after": "two"}'), ("y", '{"word": "two", "after": "one"}'))
    answer_in_turn(model, Answer(tool="t"), "Done.")
    record = project.run("hi", "--model", PROVIDERS[0])
    assert results_sent(model) == [("x", "ONE"), ("y", "TWO")]
    assert sorted(call["result"] for call in record["tool_calls"]) == ["ONE", "TWO"]


def test_repeated_ids_are_told_apart(project, model, ran, monkeypatch):
    call_raw(monkeypatch, ("x", '{"word": "one"}'))
    answer_in_turn(model, Answer(tool="t"), Answer(tool="t"), "Done.")
    project.run("hi", "--model", PROVIDERS[0])
    assert (results_sent(model), ran()) == ([("x", "ONE"), ("t0002c000", "ONE")], ["one", "one"])


def test_arguments_that_are_not_json_are_an_error_for_the_model(project, model, ran, monkeypatch):
    call_raw(monkeypatch, ("x", '{"word": one'), ("y", '{"word": "two"}'))
    answer_in_turn(model, Answer(tool="t"), "Done.")
    project.run("hi", "--model", PROVIDERS[0])
    assert [result for _, result in results_sent(model)] == ["TWO", "Error: The arguments are not a JSON object."]


def test_output_schema_applies_after_the_tools(project, agent, ran):
    agent.given(TOOL, output_schema={"type": "object", "required": ["word"]})
    replies = [shout("tea"), {"when": "TEA", "text": "It is TEA."}, {"when": "cannot be used", "data": {"word": "TEA"}}]
    assert project.run("hi", replies={"a": replies})["outputs"]["a"] == {"word": "TEA"}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_retry_neither_pays_nor_calls_again(project, model, ran, provider):
    answer_in_turn(model, Answer(tool="t", args={"word": "tea"}), Answer(status=503), "Done.")
    record = project.run("hi", "--model", provider)
    assert (len(model.requests), len(record["calls"]), len(record["tool_calls"]), ran()) == (3, 2, 1, ["tea"])
    assert model.prompts[2] == model.prompts[1]


def test_a_retry_sees_what_a_guard_keeps_out_of_the_ledger(project, model, ran):
    project.write("workflows/card.py", "def f(): return '4111 1111 1111 1111'")
    project.workflow(
        """
        tools: {t: {type: python, call: "card.py:f"}}
        nodes:
          {q: {type: input}, a: {type: agent, tools: [t]}, g: {type: guard, rules: {credit_card: block}},
           out: {type: output}, no: {type: output}}
        edges: [q -> a -> g, g.allowed -> out, g.blocked -> no]
        """,
        "card",
    )
    answer_in_turn(model, Answer(tool="t"), Answer(status=503), "It is 4111 1111 1111 1111.")
    assert project.run("hi", "--model", PROVIDERS[0], name="card")["output"] == "no"
    assert model.prompts[2] == model.prompts[1] and b"4111 1111" not in project.stored()


@pytest.mark.long
def test_a_result_is_made_fit_to_send_and_keep(project, agent, ran):
    project.write(".env", "SHOP_TOKEN=very-secret-value")
    assert agent.results(*(("t", {"word": word}) for word in ("long", "odd", " ", "key"))) == [
        "x" * 20_000 + "\n[cut: 10,000 more characters]",
        "a\ufffdb",
        "(nothing)",
        "${SHOP_TOKEN}",
    ]


@pytest.mark.parametrize(
    ("other", "message"), [("t_index", "Two tools offer 't_index'."), ("x" * 65, "a name of over 64 characters")]
)
def test_names_that_a_provider_would_refuse_cost_nothing(project, ran, other, message):
    tools = {"t": {"type": "knowledge", "path": "."}, other: {"type": "workflows"}}
    nodes = {"q": {"type": "input"}, "a": {"type": "agent", "tools": list(tools)}, "out": {"type": "output"}}
    project.write("workflows/w/workflow.yaml", {"tools": tools, "nodes": nodes, "edges": ["q -> a -> out"]})
    record = project.run("hi", replies={"a": ["Done."]}, code=1)
    assert message in record["error"]["message"] and record["calls"] == []
