import pytest

from tests.support.models import Answer

OPENAI, ANTHROPIC = "openai:gpt-5-mini", "anthropic:claude-haiku-4-5"


@pytest.fixture(autouse=True)
def workflow(project):
    project.workflow("""
        nodes: {q: {type: input}, a: {type: agent, max_tokens: 500}, out: {type: output}}
        edges: [q -> a -> out]
    """)


@pytest.mark.parametrize(("name", "stop"), [(OPENAI, "length"), (ANTHROPIC, "max_tokens")])
def test_cut_off_text_goes_on_with_a_warning(project, model, name, stop):
    model.answer = lambda prompt: Answer("Half a", stop=stop)
    record = project.run("Hello", "--model", name)
    assert (record["status"], record["answer"]) == ("degraded", "Half a")
    assert record["warnings"] == [{"node": "a", "message": "The reply was cut off at 500 tokens. Raise `max_tokens`."}]


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        (OPENAI, Answer(stop="content_filter"), "filtered"),
        (ANTHROPIC, Answer(stop="refusal"), "refused"),
        (OPENAI, Answer("", stop="length"), "cut off"),
        (OPENAI, Answer(" \n"), "empty"),
    ],
)
def test_a_reply_that_cannot_be_used_fails_and_is_still_paid_for(project, model, name, answer, words):
    model.answer = lambda prompt: answer
    record = project.run("Hello", "--model", name, code=1)
    assert words in record["error"]["message"]
    assert (record["answer"], record["output_tokens"], len(model.requests)) == (None, 500, 1)
    assert record["cost_usd"] > 0


@pytest.mark.parametrize(
    ("name", "stop"),
    [
        (OPENAI, "error"),
        (OPENAI, "abort"),
        (OPENAI, "insufficient_system_resource"),
        (OPENAI, "MALFORMED_FUNCTION_CALL"),
        (ANTHROPIC, "pause_turn"),
    ],
)
def test_a_reply_that_broke_off_is_paid_for_and_asked_for_again(project, model, name, stop):
    project.edit("workflows/w.yaml", "max_tokens", "retries: {count: 1, delay: 0s}, max_tokens")
    model.answer = lambda prompt: Answer("Half a", stop=stop)
    record = project.run("Hello", "--model", name, code=1)
    assert record["error"]["message"].startswith(f"{name} broke off its reply, with the reason {stop.lower()!r}.")
    assert (record["answer"], record["output_tokens"], len(model.requests)) == (None, 1000, 2)
    model.answer = lambda prompt: Answer("Half a", stop=stop) if len(model.requests) == 3 else "Whole."
    assert project.run("Hello", "--model", name)["answer"] == "Whole."


@pytest.mark.parametrize("name", [OPENAI, ANTHROPIC])
@pytest.mark.parametrize(
    ("usage", "cached"),
    [((-1000, 500), 0), ((1000, -500), 0), ((1000, 500), -1), ((1000, 500), 1001), ((10**30, 5), 0)],
)
def test_impossible_usage_is_an_unknown_cost_with_a_warning(project, model, name, usage, cached):
    model.answer = lambda prompt: Answer(usage=usage, cached=cached)
    record = project.run("Hello", "--model", name)
    assert [record[key] for key in ("answer", "cost_usd", "input_tokens", "output_tokens")] == ["A reply.", None, 0, 0]
    assert "token counts that cannot be right" in record["warnings"][0]["message"]


def test_negative_usage_buys_no_room_in_a_budget(project, model):
    project.edit("workflows/w.yaml", "nodes", "budget: {day: 0.0015}\nnodes")
    model.answer = lambda prompt: Answer(usage=(5, -10_000))
    project.run("Hello", "--model", OPENAI)
    assert project.run("Hello", "--model", OPENAI, code=1)["error"]["kind"] == "budget"


@pytest.mark.parametrize(
    ("usage", "words"),
    [
        ((1000, 501), "501 output tokens, although `max_tokens` is 500"),
        ((2001, 500), "2,001 input tokens, although `max_input_tokens` is 2,000"),
    ],
)
def test_a_bill_past_a_limit_is_recorded_with_a_warning(project, model, usage, words):
    project.edit("workflows/w.yaml", "max_tokens", "max_input_tokens: 2000, max_tokens")
    model.answer = lambda prompt: Answer(usage=usage)
    record = project.run("Hello", "--model", OPENAI)
    assert (record["status"], record["input_tokens"], record["output_tokens"]) == ("degraded", *usage)
    assert [words in warning["message"] for warning in record["warnings"]] == [True]
