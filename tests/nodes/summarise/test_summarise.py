import threading

import pytest

from runner.nodes.summarise.lead import lead_of
from tests.support.flows import ending, flow, node, warned
from tests.support.models import Answer
from tests.support.news import feed, story

TEXT = (
    "The council approved 1,200,000 dollars on Tuesday to repair the Riverton bridge. Work starts in March and should "
    "take nine months. One lane stays open throughout, and buses keep their usual routes."
)
TRUE, FALSE = "The Riverton bridge gets $1.2 million.", "The Riverton bridge gets $7 million."
TOP = {"model": "openai:gpt-4o-mini"}


def given(project, *texts, top=TOP, **fields):
    stories = (story(f"Story {number}", text=text) for number, text in enumerate(texts))
    project.write("workflows/a.json", feed("a", *stories))
    news = node("fetch", new_only=True, sources=[{"feed": "a.json"}])
    project.workflow(flow("news -> short -> out", top, news=news, short=node("summarise", **fields)))


def results(record):
    return [(item["checked"], item["summary"]) for item in record["outputs"]["short"]]


def test_a_true_summary_passes_and_thin_text_is_quoted_with_no_call(project, either_database):
    given(project, TEXT, "It sails again.", "Comments", "")
    record = project.run(replies={"short": [f"**Summary:** “{TRUE}”"]})
    assert results(record) == [("passed", TRUE), ("quoted", "It sails again."), ("quoted", ""), ("quoted", "")]
    assert (record["status"], len(record["calls"]), TRUE in record["answer"]) == ("succeeded", 1, True)


def test_a_wrong_summary_is_revised_with_the_reason(project, model):
    given(project, TEXT)
    model.answer = lambda prompt: TRUE if "cannot be used" in prompt else FALSE
    assert results(project.run()) == [("passed", TRUE)]
    assert "7 million" in model.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (FALSE, "7 million"),
        ("I'm sorry, I can't help.", "not a summary"),
        (" ", "not a summary"),
        ("so " * 30, "30 words"),
    ],
)
def test_a_summary_that_fails_twice_gives_way_to_the_lead(project, reply, why):
    given(project, TEXT, words=22)
    record = project.run(replies={"short": [reply, reply]})
    assert results(record) == [("quoted", TEXT.partition(" One lane")[0])]
    assert why in record["outputs"]["short"][0]["quoted_because"]
    assert (record["status"], len(record["calls"])) == ("succeeded", 2)


def test_a_long_summary_loses_its_last_sentences_and_a_long_text_raises_no_warning(project):
    given(project, TEXT * 200, words=8, max_input_tokens=500)
    record = project.run(replies={"short": [f"{TRUE} Work starts in March."]})
    assert (results(record), record["warnings"]) == ([("passed", TRUE)], [])


def test_with_the_model_down_all_is_quoted_and_seen_and_it_is_not_asked_for_ever(project, model, either_database):
    given(project, *[TEXT] * 20, retries={"count": 1, "delay": "0s"})
    model.answer = lambda prompt: Answer(status=503)
    record = project.run()
    assert (record["status"], warned(record), set(results(record))) == ("degraded", ["short"], {("quoted", TEXT)})
    assert "20 items" in record["warnings"][0]["message"] and len(model.requests) < 30
    assert project.run()["status"] == "empty"


def test_one_refused_item_costs_only_its_own_summary(project, model):
    given(project, TEXT, TEXT + " Refuse this.", TEXT)
    model.answer = lambda prompt: Answer(TRUE, stop="content_filter" if "Refuse this" in prompt else None)
    assert [checked for checked, _ in results(project.run())] == ["passed", "quoted", "passed"]


def test_a_retry_of_the_revision_does_not_pay_for_the_first_draft_again(project):
    given(project, TEXT, retries={"count": 1, "delay": "0s"})
    record = project.run(replies={"short": [FALSE, {"error": 503}, TRUE]})
    assert (results(record), len(record["calls"])) == ([("passed", TRUE)], 2)


def test_items_are_summarised_at_once_and_keep_their_order(project, model):
    given(project, *(f"{TEXT} It is plan {number}." for number in range(4)))
    together = threading.Barrier(4, timeout=60)
    model.answer = lambda prompt: (together.wait(), f"It is plan {prompt.partition('It is plan ')[2][0]}.")[1]
    assert results(project.run()) == [("passed", f"It is plan {number}.") for number in range(4)]


def test_a_spent_budget_fails_the_run(project, model):
    given(project, TEXT, top=TOP | {"budget": 0.0000001})
    assert (ending(project.run(code=1)), model.requests) == (("failed", "short", "budget"), [])


@pytest.mark.parametrize(
    ("fields", "calls"),
    [({}, 40), ({"max_items": 3}, 6), ({"max_items": 3, "check": {"entailment": "openai:gpt-4o"}}, 18)],
)
def test_the_ceiling_counts_each_item_that_can_come(project, fields, calls):
    project.commit()
    given(project, TEXT, **fields)
    assert project.cli("plan --base main --json")["workflows"]["w"]["max_calls"] == calls


def test_items_past_max_items_are_quoted_with_a_warning(project):
    given(project, TEXT, TEXT, max_items=1)
    record = project.run(replies={"short": [TRUE]})
    assert (results(record), warned(record)) == ([("passed", TRUE), ("quoted", TEXT)], ["short"])


@pytest.mark.parametrize(
    ("text", "lead"),
    [
        ("One two three. Four five six seven.", "One two three."),
        ("It cost about 4.2 million, they said today.", "It cost about 4.2 million…"),
        ("# Title\n\nLock the shed.", "Lock the shed."),
        ("Title\nLock the shed.", "Lock the shed."),
        ("東京は晴れです。明日は雨が降るでしょう。", "東京は晴れです。"),
        ("Title", ""),
        ("# Title", ""),
        ("[comments]", ""),
        ("Cancelled.", "Cancelled."),
        ("# 1 in the charts.", "1 in the charts."),
    ],
)
def test_a_lead_is_whole_sentences_or_whole_words(text, lead):
    assert lead_of({"title": "Title", "text": text}, 5) == lead


def test_runs_show_says_why_an_item_was_quoted(project):
    given(project, TEXT, TEXT)
    record = project.run(replies={"short": [FALSE, FALSE, TRUE]})
    (row,) = project.cli(f"runs show {record['id']}").partition("QUOTED")[2].split("\n\n")[0].splitlines()[1:]
    assert row.startswith("Story 0") and 'does not give the number "$7 million"' in row


def test_an_item_from_code_keeps_its_own_summary_and_gains_no_source(project):
    project.write("workflows/f.py", "def f(value):\n    return [{'title': 'Ferry', 'summary': 'It sails.'}]")
    nodes = {
        "f": node("python", call="f.py:f"),
        "short": node("summarise"),
        "b": node("brief", sections={"short": "N"}),
    }
    project.workflow(flow("q -> f -> short -> b -> out", TOP, **nodes))
    assert project.run(replies={})["answer"] == "## N\n\n- **Ferry**  \n  “It sails.”"


@pytest.mark.parametrize(
    ("reply", "result"), [(f"{TRUE} Work starts in", ("passed", TRUE)), ("Work starts in", ("quoted", TEXT))]
)
def test_a_sentence_that_was_cut_off_is_not_delivered(project, model, reply, result):
    given(project, TEXT)
    model.answer = lambda prompt: Answer(reply, stop="length")
    assert results(project.run()) == [result]
