import re
from types import SimpleNamespace

import pytest

from tests.support.flows import PASS, ending, flow, node, revise, sent, warned
from tests.support.models import Answer
from tests.support.project import called

OPENAI = {"model": "openai:gpt-4o-mini"}
SCORE = {"type": "object", "properties": {"score": {"type": "integer"}}, "required": ["score"]}


def test_it_is_sent_only_what_its_file_gives_it(project, model):
    second = node("agent", instructions="Be {{ inputs.text }}.", prompt="Shorten: {{ value }}")
    project.workflow(flow("q -> a -> b -> out", OPENAI, b=second))
    model.answer = lambda prompt: "{{ 7 * 7 }}"
    assert project.run("brief")["answer"] == "{{ 7 * 7 }}"
    assert list(map(sent, model.requests)) == [
        [("user", "brief")],
        [("system", "Be brief."), ("user", "Shorten: {{ 7 * 7 }}")],
    ]
    assert not any("tools" in request for request in model.requests)


def test_the_prompt_is_role_then_context_then_skills_then_the_contract(project, model):
    project.write("workflows/one.md", b"\xef\xbb\xbf---\r\nname: hidden\r\n---\r\nRule one {{ kept }}.\r\n")
    project.write("workflows/two.md", "Rule two.")
    writer = node("agent", instructions="The role.", skills=["one.md", "two.md"], output_schema=SCORE)
    judge = node("grader", criteria="The criteria.", skills=["two.md"])
    project.workflow(flow("q -> a -> g, g.pass -> out, g.revise -> a.feedback", OPENAI, a=writer, g=judge))
    model.answer = lambda prompt: '{"score": 1, "verdict": "pass"}'
    project.run()
    written, judged = (sent(request)[0][1].split("\n\n") for request in model.requests)
    assert written[:-1] == ["The role.", "Rule one {{ kept }}.", "Rule two."] and '"score"' in written[-1]
    assert judged[1:-1] == ["Criteria: The criteria.", "Rule two."] and '"verdict"' in judged[-1]


def test_structured_output_is_validated_and_keeps_its_type(project):
    out = node("output", text="{{ value.score + 1 }}")
    project.workflow(flow("q -> a -> out", a=node("agent", output_schema=SCORE), out=out))
    record = project.run(replies={"a": [{"data": {"score": "many"}}, {"when": "many", "data": {"score": 9}}]})
    assert (record["answer"], record["outputs"]["a"]) == ("10", {"score": 9})
    record = project.run(replies={"a": [{"data": {}}, '{"score": NaN}']}, code=1)
    assert (ending(record), called(record)) == (("failed", "a", "model"), ["a", "a"])


@pytest.mark.parametrize(
    ("fields", "answer", "end"),
    [
        ({}, Answer("Half a", stop="length"), ("degraded", "Half a")),
        ({}, Answer("No.", stop="content_filter"), ("failed", "a", "model")),
        ({}, Answer(" "), ("failed", "a", "model")),
        ({}, Answer(tool="invented"), ("failed", "a", "model")),
        ({"output_schema": {"type": "integer"}}, Answer("12", stop="length"), ("failed", "a", "model")),
        ({"output_schema": {}, "tools": ["t"]}, Answer("12", stop="length"), ("failed", "a", "model")),
    ],
)
def test_only_cut_plain_text_goes_on(project, model, fields, answer, end):
    project.workflow(flow("q -> a -> out", OPENAI | {"tools": {"t": node("workflows")}}, a=node("agent", **fields)))
    model.answer = lambda prompt: answer
    record = project.run(code=int(end[0] == "failed"))
    assert (ending(record), called(record)) == (end, ["a"])


def test_input_over_the_limit_is_cut_with_a_warning(project, model):
    project.workflow(flow("q -> a -> out", OPENAI, a=node("agent", instructions="Kept.", max_input_tokens=100)))
    model.answer = lambda prompt: Answer(usage=(90, 5))
    assert warned(project.run("word " * 5000)) == ["a"]
    (_, system), (_, user) = sent(model.requests[0])
    assert system == "Kept." and 50 < len(user.split()) < 100


def test_one_graph_uses_several_providers_and_prices_each(project, model):
    project.workflow(flow("q -> a -> b -> out", OPENAI, b=node("agent", model="anthropic:claude-haiku-4-5")))
    record = project.run("Hi")
    assert [(call["model"], call["cost_usd"]) for call in record["calls"]] == [
        ("openai:gpt-4o-mini", pytest.approx(0.00045)),
        ("anthropic:claude-haiku-4-5", pytest.approx(0.0035)),
    ]
    assert [re.findall(r"(\w+)-test-key", str(headers)) for headers in model.headers] == [["openai"], ["anthropic"]]


def test_history_is_the_finished_turns_of_one_thread(project, model):
    project.workflow(flow("q -> a -> b -> out", OPENAI, a=node("agent", history=True)))
    model.answer = lambda prompt: f"Reply {len(model.prompts)}"
    project.run("First", "--thread", "one")
    project.run("Elsewhere", "--thread", "two")
    project.run("Threadless")
    project.run("Failed", "--thread", "one", replies={"a": ["Lost"]}, code=1)
    project.run("Second", "--thread", "one")
    assert list(map(sent, model.requests[2::2])) == [
        [("user", "Elsewhere")],
        [("user", "Threadless")],
        [("user", "First"), ("assistant", "Reply 1"), ("user", "Second")],
    ]
    assert sent(model.requests[-1]) == [("user", "Reply 7")]


def test_history_keeps_the_accepted_draft_only(project, model):
    edges = "q -> a -> g, g.pass -> out, g.revise -> a.feedback"
    project.workflow(flow(edges, OPENAI, a=node("agent", history=True), g=node("grader", criteria="Good.")))
    project.run("First", "--thread", "t", replies={"a": ["Bad", "Good"], "g": [revise(), PASS]})
    model.answer = lambda prompt: '{"verdict": "pass"}'
    project.run("Second", "--thread", "t")
    assert sent(model.requests[0]) == [("user", "First"), ("assistant", "Good"), ("user", "Second")]


def test_a_script_that_runs_out_fails_the_run_even_on_a_node_that_skips(project):
    project.workflow(flow("q -> a -> out, q -> out2", a=node("agent", on_error="skip")))
    assert ending(project.run(replies={}, code=1)) == ("failed", "a", "script")


def test_tags_that_only_echo_the_prompt_are_not_part_of_the_answer(project):
    project.workflow(flow("q -> a -> out"))
    assert project.run(replies={"a": ["<data>\nThe ferry moves.\n</data>"]})["answer"] == "The ferry moves."


@pytest.mark.parametrize(("chosen", "last"), [("local", "Summarise."), ("openai:m", "</data>")])
def test_only_the_embedded_model_is_told_its_task_again_after_fetched_text(project, model, monkeypatch, chosen, last):
    endpoint = SimpleNamespace(base_url=f"{model.url}/v1", api_key="key", context_tokens=8192)
    monkeypatch.setattr("runner.providers.local.serving.serve", lambda *_: endpoint)
    project.write("workflows/note.md", "The ferry is late.")
    project.workflow("""
        nodes:
          news: {type: fetch, sources: [{files: note.md}]}
          a: {type: agent, instructions: Summarise.}
          out: {type: output}
        edges: [news -> a -> out]
    """)
    project.run(None, "--model", chosen)
    assert model.requests[0]["messages"][-1]["content"].endswith(last)
