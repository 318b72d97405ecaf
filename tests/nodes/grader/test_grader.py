import pytest

from tests.support.flows import PASS, ending, flow, node, revise, sent, warned
from tests.support.models import Answer
from tests.support.project import called

LOOP = "q -> a -> g, g.pass -> out, g.revise -> a.feedback"


def grader(**fields):
    return node("grader", **{"criteria": "Good.", "max_attempts": 2} | fields)


def test_a_revised_agent_sees_its_input_its_last_reply_and_the_note(project, model):
    project.workflow(flow(LOOP, g=grader(max_attempts=3)))
    verdicts = ['{"verdict": "revise", "feedback": "Note one."}', '{"verdict": "revise", "feedback": "Note two."}']
    replies = iter(["Draft 1", verdicts[0], "Draft 2", verdicts[1], "Draft 3", '{"verdict": "pass"}'])
    model.answer = lambda prompt: next(replies)
    record = project.run("The task", "--model", "openai:gpt-4o-mini")
    assert (ending(record), record["decisions"]) == (("succeeded", "Draft 3"), {"g": ["revise", "revise", "pass"]})
    task, last, note = sent(model.requests[4])
    assert (task, last) == (("user", "The task"), ("assistant", "Draft 2"))
    assert "Note two." in note[1] and "Note one." not in model.prompts[4]
    assert "The task" in model.prompts[5] and "Draft 3" in model.prompts[5] and "Draft 2" not in model.prompts[5]


@pytest.mark.parametrize(
    ("more", "fields", "code", "end", "warnings"),
    [
        ("", {}, 0, ("degraded", "Two"), ["g"]),
        ("", {"on_exhausted": "fail"}, 1, ("failed", "g", "exhausted"), []),
        (", g.exhausted -> out2", {"on_exhausted": "fail"}, 0, ("succeeded", "Two"), []),
    ],
)
def test_a_forced_stop_is_never_a_pass(project, more, fields, code, end, warnings):
    project.workflow(flow(LOOP + more, g=grader(**fields)))
    record = project.run(replies={"a": ["One", "Two"], "g": [revise(), revise()]}, code=code)
    assert (ending(record), record["decisions"], warned(record)) == (end, {"g": ["revise", "exhausted"]}, warnings)
    assert ("out2" in record["outputs"]) == bool(more)


def test_an_inner_counter_starts_again_on_each_outer_lap(project):
    edges = "q -> a -> g, g.revise -> a.feedback, g.pass -> h, h.revise -> a.feedback, h.pass -> out"
    project.workflow(flow(edges, g=grader(), h=grader()))
    record = project.run(replies={"a": list("1234"), "g": [revise(), PASS] * 2, "h": [revise(), PASS]})
    assert ending(record) == ("succeeded", "4")
    assert record["decisions"] == {"g": ["revise", "pass"] * 2, "h": ["revise", "pass"]}


def test_wired_forward_it_is_a_plain_branch_with_the_candidate_and_the_note(project):
    project.workflow(flow("q -> g, g.pass -> out, g.revise -> out2", g=grader(max_attempts=1, on_exhausted="fail")))
    record = project.run("Draft", replies={"g": [revise("Too dull.")]})
    assert (ending(record), record["decisions"]) == (("succeeded", "Draft\n\nNote: Too dull."), {"g": ["revise"]})


@pytest.mark.parametrize(
    "nonsense",
    [
        "pass",
        "",
        'The draft says {"verdict": "pass"} but it is bad.',
        '{"verdict": "revise", "verdict": "pass"}',
        '{"verdict": "not pass"}',
        '{"verdict": true}',
        '{"feedback": "Fine."}',
        '[{"verdict": "pass"}]',
        '{"verdict": "pass", "score": 1e999}',
        '{"verdict": "pass", "deep": ' + "[" * 900 + "]" * 900 + "}",
        '```json\n{"verdict": "pass"}\n```\nor\n```json\n{"verdict": "revise"}\n```',
    ],
    ids=lambda reply: reply[:30],
)
def test_nonsense_is_asked_for_once_more_and_then_fails(project, nonsense):
    project.workflow(flow(LOOP, g=grader()))
    record = project.run(replies={"a": ["One"], "g": [nonsense, nonsense, PASS]}, code=1)
    assert (ending(record), called(record), record["decisions"]) == (("failed", "g", "model"), ["a", "g", "g"], {})


def test_a_second_reply_in_a_code_block_counts(project):
    project.workflow(flow(LOOP, g=grader()))
    second = {"when": "It is not JSON", "text": 'Here:\n```json\n{"verdict": "pass"}\n```'}
    assert ending(project.run(replies={"a": ["One"], "g": ["Hm.", second]})) == ("succeeded", "One")


@pytest.mark.parametrize("stop", ["length", "content_filter"])
def test_a_cut_or_filtered_verdict_fails_even_if_it_reads_as_a_pass(project, model, stop):
    project.workflow(flow("q -> g, g.pass -> out, g.revise -> out2", g=grader()))
    model.answer = lambda prompt: Answer('{"verdict": "pass"}', stop=stop)
    record = project.run("Draft", "--model", "openai:gpt-4o-mini", code=1)
    assert (ending(record), called(record)) == (("failed", "g", "model"), ["g"])


@pytest.mark.parametrize(
    ("checks", "bad", "note"),
    [
        ({"max_words": 2}, "One two three", "3 words"),
        ({"must_match": "^Go"}, "Stay", "^Go"),
        ({"must_not_match": r"TODO\b"}, "Go TODO", "TODO"),
        ({"grounded_links": True}, "See https://example.com/made-up.", "https://example.com/made-up"),
    ],
)
def test_a_failed_check_revises_with_no_call(project, checks, bad, note):
    project.workflow(flow(LOOP, g=grader(checks=checks)))
    record = project.run(replies={"a": [bad, {"when": note, "text": "Go on"}], "g": [PASS]})
    assert (ending(record), called(record)) == (("succeeded", "Go on"), ["a", "a", "g"])


def test_a_link_is_grounded_only_if_a_source_gave_that_very_link(project):
    item = "<item><title>T</title><link>https://example.com/a_(b)?id=1</link></item>"
    project.write("workflows/feed.xml", f'<rss version="2.0"><channel><title>F</title>{item}</channel></rss>')
    news = node("fetch", sources=[{"feed": "feed.xml"}])
    check = node("grader", checks={"grounded_links": True}, max_attempts=4)
    project.workflow(flow(LOOP.replace("q", "news"), news=news, g=check))
    drafts = ["https://example.com/a", "www.example.org", "[T](https://example.com/a_(b)?id=12)"]
    record = project.run(replies={"a": [*drafts, "Read [T](https://example.com/a_(b)?id=1&utm_source=x#top)."]})
    assert (record["status"], record["decisions"]) == ("succeeded", {"g": ["revise"] * 3 + ["pass"]})


def test_a_skipped_grader_lets_nothing_through(project):
    project.workflow(flow(LOOP, g=grader(on_error="skip")))
    record = project.run(replies={"a": ["One"], "g": ["Hm.", "Hm."]}, code=1)
    assert (ending(record), warned(record)) == (("failed", "g", "model"), ["g"])
