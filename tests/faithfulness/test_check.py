"""The checks that use a model, and the grader's `faithful`."""

import json

import pytest

from runner.faithfulness.passages import Passages
from tests.support.flows import ending, flow, node, sent
from tests.support.web import refusing_url

LOOP = "q -> a -> g, g.pass -> out, g.revise -> a.feedback"
SOURCE = "The council approved 4.2 million euros to repair the Riverton bridge. One lane stays open."
RIGHT, REVERSED = "The council approved money to repair the bridge.", "The council refused to repair the bridge."
JUDGE = {"entailment": "openai:gpt-4o-mini"}


def checked(how, edges=LOOP, top=None, **nodes):
    return flow(edges, top, g=node("grader", checks={"faithful": how}), **nodes)


def test_the_reasons_are_the_note_and_vouch_for_nothing(project, model):
    project.workflow(checked(True, a=node("agent", prompt="{{ value }} {{ nodes.a }}")))
    replies = iter(["It costs $4.2m.", "It costs $4.2m.", "It costs €4.2m."])
    model.answer = lambda prompt: next(replies)
    record = project.run(SOURCE, "--model", "openai:gpt-4o-mini")
    assert ending(record) == ("succeeded", "It costs €4.2m.")
    assert 'The source does not give the number "$4.2m".' in sent(model.requests[1])[-1][1]


@pytest.mark.parametrize(("reply", "decision"), [("Ann Lee has 7 boats in Oslo.", "pass"), ("She has 8.", "revise")])
def test_with_no_loop_it_looks_past_a_join_to_what_the_writer_was_given(project, reply, decision):
    writer = node("agent", instructions="Write for Ann Lee.", prompt="{{ value }} in Oslo")
    layout = node("join", title="From the NHK desk")
    project.workflow(checked(True, "q -> a -> t -> g, g.pass -> out, g.revise -> out2", a=writer, t=layout))
    assert project.run("7 boats", replies={"a": [reply]})["decisions"] == {"g": [decision]}


def test_what_a_source_gave_counts_though_the_writer_saw_only_a_digest(project):
    project.write(
        "workflows/a.xml", f"<rss version='2.0'><channel><item><title>{SOURCE}</title></item></channel></rss>"
    )
    edges = "f -> b -> a -> g, g.pass -> out, g.revise -> a.feedback"
    project.workflow(checked(True, edges, f=node("fetch", sources=[{"feed": "a.xml"}])))
    record = project.run(replies={"b": ["A bridge."], "a": ["It is in Oslo.", "It is in Riverton."]})
    assert record["decisions"] == {"g": ["revise", "pass"]}


def test_an_alias_judges_in_one_priced_call_and_sees_nothing_that_a_guard_took_out(project, model):
    edges = "q -> a -> p, p.allowed -> g, p.blocked -> out2, g.pass -> out, g.revise -> a.feedback"
    project.workflow(checked(JUDGE, edges, {"model": "openai:gpt-4o"}, p=node("guard", rules={"email": "redact"})))
    found = {"unsupported": [{"sentence": 2, "why": "It approved."}]}
    replies = iter([f"A lane is open. {REVERSED}", json.dumps(found), RIGHT, '{"unsupported": []}'])
    model.answer = lambda prompt: next(replies)
    record = project.run(f"{SOURCE} Write to ann@example.com.")
    assert ending(record) == ("succeeded", RIGHT)
    assert [request["model"] for request in model.requests] == ["gpt-4o", "gpt-4o-mini"] * 2
    assert all(call["cost_usd"] > 0 for call in record["calls"])
    assert "Riverton" in model.prompts[1] and "ann@" not in model.prompts[1]
    assert 'repair the bridge" (It approved).' in model.prompts[2].replace("\\", "")


def test_a_judge_that_gives_no_verdict_passes_nothing(project):
    project.workflow(checked(JUDGE))
    record = project.run(SOURCE, replies={"a": [RIGHT], "g": ["Fine.", "Fine."]}, code=1)
    assert ending(record) == ("failed", "g", "model")


@pytest.mark.parametrize(
    ("how", "top", "rule"),
    [
        ({"entailment": "nobody"}, {}, "unknown-model"),
        ({"entailment": "openai:unpriced"}, {"budget": {"run": 1}, "model": "openai:gpt-4o"}, "budget"),
        ("entail", {}, "schema"),
        ({}, {}, "schema"),
        (False, {}, "schema"),
    ],
)
def test_lint_knows_the_field(project, how, top, rule):
    project.workflow(checked(how, top=top))
    assert f"[{rule}]" in project.cli("lint", code=1)


def test_without_the_classifier_nothing_passes(project, tmp_path, monkeypatch):
    project.workflow(checked("entailment"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    with refusing_url() as url:
        monkeypatch.setenv("HF_ENDPOINT", url)
        record = project.run(SOURCE, replies={"a": [RIGHT]}, code=1)
    assert ending(record) == ("failed", "g", "model") and "nli-deberta-v3-xsmall" in record["error"]["message"]
    assert "downloads 292 MB. If it cannot, `summarise` quotes and a grader fails." in project.cli("doctor")


@pytest.mark.real_model
def test_the_classifier_finds_a_reversal_deep_in_a_long_source(project):
    project.workflow(checked("entailment"))
    filler = " ".join(f"Stall {number} sells apples." for number in range(500))
    record = project.run(f"{filler} {SOURCE} {filler}", replies={"a": [REVERSED, RIGHT]})
    assert (ending(record), record["decisions"]) == (("succeeded", RIGHT), {"g": ["revise", "pass"]})


def test_passages_cover_each_part_of_a_claim_and_keep_their_order():
    source = Passages("Dr. Lee sails.\nThe fair opens at noon. The fair opens its gates\nCats sleep.")
    places = source.closest("The fair opens at noon and Lee sails", 2)
    assert source.text(places, 100) == "Dr. Lee sails. The fair opens at noon."
    assert source.text(places, 30) == "The fair opens at noon."
