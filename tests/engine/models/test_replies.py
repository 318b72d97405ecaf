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
