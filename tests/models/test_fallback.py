import json
import os
import signal
import textwrap
from collections import Counter

import pytest

from runner.engine import outages
from runner.nodes.summarise.spec import Summarise
from tests.support.flows import ending, flow, node
from tests.support.models import Answer
from tests.support.project import until

FIRST, SECOND, THIRD = "openai:gpt-4o-mini", "openai:gpt-4o", "anthropic:claude-haiku-4-5"
QUICK = {"count": 1, "delay": "0s"}
DOWN = Answer(status=503)
TEXT = "The harbour reopened after the storm and the ferries are running again, " * 4


def set_up(project, *fallback, first=FIRST, more=None, **agent):
    project.write("cronograph.yaml", {"models": {"default": {"model": first, "fallback": [*fallback]}}, **(more or {})})
    project.workflow(flow("q -> a -> out", a=node("agent", **{"retries": QUICK, **agent})))


def answer_by_model(model, answers, otherwise="A reply."):
    """Only for calls that come one at a time."""
    by_name = {name.partition(":")[2]: answer for name, answer in answers.items()}
    model.answer = lambda prompt: by_name.get(model.requests[-1]["model"], otherwise)


def asked(model):
    return [("anthropic:" if "claude" in one["model"] else "openai:") + one["model"] for one in model.requests]


def billed(record):
    return [call["model"] for call in record["calls"]]


def test_each_model_has_the_nodes_retries_and_its_own_price(project, model):
    set_up(project, THIRD, SECOND)
    answer_by_model(model, {FIRST: DOWN, THIRD: Answer(status=529)})
    record = project.run("go")
    assert asked(model) == [FIRST, FIRST, THIRD, THIRD, SECOND]
    assert (ending(record), billed(record), record["cost_usd"]) == (("degraded", "A reply."), [SECOND], 0.0075)
    reasons = [f"{FIRST} answered HTTP 503", f"{THIRD} answered HTTP 529"]
    message = " ".join([f"The run fell back to {SECOND}.", *(f"{one}: refused by the test server." for one in reasons)])
    assert record["warnings"] == [{"node": "a", "message": message}]


def test_a_retry_that_works_is_no_fallback(project, model):
    set_up(project, SECOND)
    model.answer = lambda prompt: DOWN if len(model.requests) == 1 else "A reply."
    assert (ending(project.run("go")), asked(model)) == (("succeeded", "A reply."), [FIRST, FIRST])


@pytest.mark.parametrize(
    "refusal",
    [
        Answer(status=401),
        Answer(status=403),
        Answer(status=404),
        Answer(status=429, error_fields={"code": "insufficient_quota"}),
        Answer(status=400, error="Your credit balance is too low"),
        Answer(status=400, error="invalid model ID"),
    ],
)
def test_a_refused_key_quota_or_name_falls_back_at_once(project, model, refusal):
    set_up(project, SECOND)
    answer_by_model(model, {FIRST: refusal})
    assert (project.run("go")["status"], asked(model)) == ("degraded", [FIRST, SECOND])


@pytest.mark.parametrize(
    "answer",
    [
        Answer(stop="content_filter"),
        Answer(status=403, error="Your input was flagged by moderation"),
        Answer(status=400, error="prompt is too long"),
        Answer(text=""),
    ],
)
def test_a_refusal_to_answer_or_a_bad_request_does_not_fall_back(project, model, answer):
    set_up(project, SECOND)
    answer_by_model(model, {FIRST: answer})
    assert (ending(project.run("go", code=1)), asked(model)) == (("failed", "a", "model"), [FIRST])


@pytest.mark.parametrize("first", [THIRD, "keyed"])
def test_a_missing_key_falls_back(project, model, first):
    del os.environ["ANTHROPIC_API_KEY"], os.environ["ANTHROPIC_BASE_URL"]
    set_up(project)
    keyed = {"model": FIRST, "api_key": "${UNSET_KEY}"}
    project.write("cronograph.yaml", {"models": {"default": {"model": first, "fallback": [SECOND]}, "keyed": keyed}})
    record = project.run("go")
    assert (record["status"], asked(model)) == ("degraded", [SECOND])
    assert "_KEY" in record["warnings"][0]["message"]


@pytest.mark.long
def test_the_fallback_has_its_own_time_limit(project, model):
    set_up(project, SECOND, retries=0)
    project.run("go")  # loads the client, which may itself take a second
    set_up(project, SECOND, retries=0, timeout="1s")
    answer_by_model(model, {FIRST: Answer(hold=True)})
    record = project.run("go")
    assert (record["status"], billed(record), asked(model)[1:]) == ("degraded", [SECOND], [FIRST, SECOND])


def test_the_error_names_every_model(project, model):
    set_up(project, SECOND, THIRD)
    answer_by_model(model, {SECOND: Answer(status=401)}, otherwise=DOWN)
    message = project.run("go", code=1)["error"]["message"]
    assert asked(model) == [FIRST, FIRST, SECOND, THIRD, THIRD]
    assert all(f"{name} answered HTTP {code}" in message for name, code in [(FIRST, 503), (SECOND, 401), (THIRD, 503)])


def test_a_fallback_that_the_budget_cannot_hold_ends_the_run(project, model):
    set_up(project, SECOND, "openai:gpt-4.1-nano", more={"policy": {"budget": {"run": 0.01}}})
    answer_by_model(model, {FIRST: DOWN})
    record = project.run("go", code=1)
    assert (ending(record), asked(model)) == (("failed", "a", "budget"), [FIRST, FIRST])
    assert f"{SECOND} was called as a fallback" in record["error"]["message"]


def test_the_flag_replaces_the_fallbacks_and_an_alias_keeps_its_own_within_the_policy(project, model):
    set_up(project)
    aliases = {
        "default": {"model": FIRST, "fallback": [SECOND]},
        "other": {"model": FIRST, "fallback": [THIRD, SECOND]},
    }
    project.write("cronograph.yaml", {"models": aliases})
    answer_by_model(model, {FIRST: DOWN})
    assert (project.run("go", "--model", FIRST, code=1)["status"], asked(model)) == ("failed", [FIRST, FIRST])
    os.environ["CRONOGRAPH_MODEL"] = "other"
    assert billed(project.run("go")) == [THIRD]
    project.write("cronograph.yaml", {"models": aliases, "policy": {"models": ["openai:*"]}})
    assert ending(project.run("go", code=1)) == ("failed", "a", "policy")


def test_a_fan_out_over_several_nodes_waits_once_and_warns_once(project, model):
    set_up(project, SECOND)
    agent = node("agent", retries=QUICK)
    nodes = {"m": node("map", max_tasks=40, concurrency=1), "a": agent, "j": node("join"), "b": agent}
    project.workflow(flow("q -> m -> a -> j -> b -> out", **nodes))
    answer_by_model(model, {FIRST: DOWN})
    record = project.run("\n".join(map(str, range(40))))
    assert (Counter(asked(model)), len(record["warnings"])) == ({FIRST: 2, SECOND: 41}, 1)


def test_a_model_is_tried_again_after_a_while_but_never_twice_over_by_one_call(project, model, monkeypatch):
    monkeypatch.setattr(outages, "SKIP_SECONDS", 0)
    set_up(project, SECOND)
    project.workflow(flow("q -> a -> b -> out", a=node("agent", retries=QUICK)))
    model.answer = lambda prompt: DOWN if len(model.requests) <= 3 else "A reply."
    assert (billed(project.run("go")), asked(model)) == ([SECOND, FIRST], [FIRST, FIRST, SECOND, SECOND, FIRST])


def test_when_all_have_failed_a_later_call_still_tries_one_that_may_be_back(project, model):
    set_up(project, SECOND)
    nodes = {"m": node("map", concurrency=1), "a": node("agent", retries=0, on_error="skip"), "j": node("join")}
    project.workflow(flow("q -> m -> a -> j -> out", **nodes))
    model.answer = lambda prompt: {1: DOWN, 2: Answer(status=401)}.get(len(model.requests), "A reply.")
    assert (billed(project.run("one\ntwo")), asked(model)) == ([FIRST], [FIRST, SECOND, FIRST])


@pytest.mark.parametrize(("first", "second"), [(THIRD, FIRST), (FIRST, THIRD)])
def test_a_conversation_with_tools_moves_to_another_provider(project, model, first, second):
    set_up(project, second, first=first)
    project.write("tool.py", "def look(word: str):\n    '''Looks a word up.'''\n    return 'found ' + word\n")
    tools = {"tools": {"look": node("python", call="../tool.py:look")}}
    project.workflow(flow("q -> a -> out", tools, a=node("agent", tools=["look"], retries=QUICK)))
    turns = iter([Answer(tool="look", args={"word": "x"}), DOWN, DOWN, "Done."])
    model.answer = lambda prompt: next(turns)
    record = project.run("go")
    assert (ending(record), billed(record), len(record["tool_calls"])) == (("degraded", "Done."), [first, second], 1)
    sent = model.prompts[-1]
    assert (sent.count("f00000000"), "found x" in sent, "call-1" in sent) == (2, True, False)


def test_a_second_ask_for_json_falls_back(project):
    set_up(project, SECOND, retries=0, output_schema={"type": "object"})
    record = project.run("go", replies={"a": ["no JSON", {"error": 503}, {"data": {"n": 1}}]})
    assert (record["status"], billed(record)) == ("degraded", [FIRST, SECOND])


def test_a_planners_compress_falls_back(project):
    project.write("cronograph.yaml", {"models": {"default": THIRD, "small": {"model": FIRST, "fallback": [SECOND]}}})
    planner = node("planner", compress={"model": "small"}, retries=0)
    project.workflow(flow("q -> p, p.step -> a -> p.next, p.done -> out", p=planner))
    record = project.run("go", replies={"p": [{"steps": ["x", "y"]}, {"error": 503}, "So far."], "a": ["X", "Y"]})
    assert (record["status"], billed(record)) == ("degraded", [THIRD, THIRD, SECOND, THIRD])


def test_summaries_and_their_judge_fall_back_with_the_nodes_retries(project, model, monkeypatch):
    monkeypatch.setattr(Summarise, "tasks_at_once", lambda self: 1)
    judge = {"model": "openai:gpt-4.1", "fallback": [THIRD]}
    project.write("cronograph.yaml", {"models": {"default": {"model": FIRST, "fallback": [SECOND]}, "judge": judge}})
    entries = "".join(
        f"<item><title>Story {n}</title><guid>{n}</guid><description>{TEXT}</description></item>" for n in "abc"
    )
    project.write("workflows/feed.xml", f"<rss version='2.0'><channel>{entries}</channel></rss>")
    summarise = node("summarise", check={"entailment": "judge"}, retries=QUICK)
    project.workflow(flow("f -> s -> out", f=node("fetch", sources=[{"feed": "feed.xml"}]), s=summarise))
    answers = {FIRST: DOWN, "openai:gpt-4.1": DOWN, THIRD: json.dumps({"unsupported": []})}
    answer_by_model(model, answers, otherwise="The harbour reopened after the storm.")
    record = project.run()
    assert Counter(asked(model)) == {FIRST: 2, "openai:gpt-4.1": 2, SECOND: 3, THIRD: 3}
    assert (record["status"], len(record["warnings"])) == ("degraded", 1)


def test_a_killed_run_reuses_the_fallbacks_reply_and_stays_degraded(project, model, either_database):
    set_up(project, SECOND, retries=0, output_schema={"type": "object"})
    project.commit()  # or the retry would start afresh
    turns = iter([DOWN, "no JSON", Answer(hold=True), "{}"])
    model.answer = lambda prompt: next(turns)
    process = project.start("run w go")
    until(lambda: len(model.requests) == 3)
    os.kill(process.pid, signal.SIGKILL)
    process.wait()
    record = project.cli("runs retry --json", project.runs()[0]["id"])
    assert (record["status"], asked(model)) == ("degraded", [FIRST, SECOND, SECOND, FIRST])
    assert billed(record) == [SECOND, FIRST]


def test_a_workflows_test_can_script_a_fallback(project):
    set_up(project, SECOND, retries=2)
    case = {"name": "down", "inputs": {"text": "go"}, "replies": {"a": [{"error": 401}, "Hello."]}}
    project.write("workflows/w.tests.yaml", {"cases": [case | {"expect": {"status": "degraded"}}]})
    assert "1 passed" in project.cli("test")


@pytest.mark.parametrize(
    ("settings", "rule", "words"),
    [
        ("models: {default: {model: local, fallback: [nope]}}", "unknown-model", "no model alias 'nope'"),
        ("models: {default: {model: local, fallback: nope}}", "unknown-model", "no model alias 'nope'"),
        ("models: {default: {model: local, fallback: [default]}}", "unknown-model", "default -> default"),
        (
            "models: {a: {model: local, fallback: [b]}, b: {model: local, fallback: [a]}}",
            "unknown-model",
            "a -> b -> a",
        ),
        ("models: {a: {model: local, fallback: [b]}, b: a}", "unknown-model", "b -> b"),
        (
            f"models: {{a: {{model: local, fallback: {[f'openai:m{n}' for n in range(11)]}}}}}",
            "unknown-model",
            "than 10",
        ),
        ("models: {default: {model: local, fallback: ['openai:x']}}\npolicy: {models: [local]}", "budget", "fallback"),
        ("models: {default: {model: local, fallback: ['openai:x']}}\npolicy: {budget: 1}", "budget", "no known price"),
        ("models: {default: {model: local, rate: {}}}", "schema", "rate"),
    ],
)
def test_lint_finds_each_mistake_once(project, settings, rule, words):
    set_up(project)
    project.write("cronograph.yaml", settings)
    (finding,) = project.cli("lint --json", code=1)
    assert (finding["rule"], words in finding["message"]) == (rule, True)


def test_lint_points_at_the_fallback_that_breaks_the_policy(project):
    set_up(project)
    settings = f"""
        models:
          default:
            model: local
            fallback:
              - {FIRST}
              - openai:unpriced
              - other
          other: {{model: "{SECOND}", fallback: ["{THIRD}"]}}
        policy: {{models: [local, "openai:*"], budget: 5}}
    """
    project.write("cronograph.yaml", textwrap.dedent(settings).lstrip())
    unpriced, forbidden = project.cli("lint --json", code=1)
    assert (unpriced["line"], forbidden["line"]) == (6, 7)
    assert THIRD in forbidden["message"]


def test_fallbacks_of_fallbacks_follow_in_order_and_none_twice(project):
    set_up(project)
    aliases = {"default": "main", "main": {"model": FIRST, "fallback": ["spare", SECOND, "spare"]}}
    project.write("cronograph.yaml", {"models": aliases | {"spare": {"model": THIRD, "fallback": [FIRST, "local"]}}})
    message = project.run("go", replies={"a": [{"error": 401}] * 4}, code=1)["error"]["message"]
    assert [word for word in message.split() if word in (FIRST, SECOND, THIRD, "local")] == [
        FIRST,
        THIRD,
        "local",
        SECOND,
    ]


def test_a_plan_shows_a_new_fallback_and_doctor_tries_it(project, model):
    set_up(project)
    project.commit()
    set_up(project, THIRD)
    plan = project.cli("plan --base HEAD")
    assert f"{FIRST}, then {THIRD}" in plan
    assert f"model {THIRD}" in plan
    del os.environ["ANTHROPIC_API_KEY"], os.environ["ANTHROPIC_BASE_URL"]
    assert "ANTHROPIC_API_KEY is not set" in project.cli("doctor", code=1)
