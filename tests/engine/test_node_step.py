import threading

import pytest

from runner.ledger.journal import StepJournal
from tests.support.models import Answer
from tests.support.project import called, until

MODEL = "anthropic:claude-haiku-4-5"
USD_A_CALL = 0.0035


def chain(project, agent, **top):
    nodes = {"q": {"type": "input"}, "a": {"type": "agent", **agent}, "out": {"type": "output"}}
    project.workflow({"model": MODEL, "nodes": nodes, "edges": ["q -> a -> out"], **top})


def test_a_retry_that_works_leaves_no_mark(project):
    chain(project, {"retries": {"count": 2, "delay": "0s"}})
    record = project.run("Hello", replies={"a": [{"error": 503}, {"error": 429}, "Recovered."]})
    assert (record["status"], record["answer"], called(record)) == ("succeeded", "Recovered.", ["a"])


def test_a_node_that_times_out_is_tried_again(project, model):
    chain(project, {})
    project.run("Load the client first.", "--model", "openai:m")
    model.requests.clear()
    chain(project, {"timeout": "3s", "retries": {"count": 1, "delay": "0s"}})
    model.answer = lambda prompt: Answer("Late", wait=60) if len(model.requests) == 1 else "In time"
    assert project.run("Hello", "--model", "openai:m")["answer"] == "In time"


def test_a_run_that_times_out_is_neither_retried_nor_skipped(project, model):
    chain(project, {"on_error": "skip"}, timeout="1s")
    model.answer = lambda prompt: Answer(wait=60)
    record = project.run("Hello", code=1)
    assert (record["error"]["kind"], record["error"]["message"]) == ("timeout", "The run timed out after 1s.")
    assert len(model.requests) <= 1


def test_a_skipped_branch_is_a_warning_and_an_empty_value(project):
    project.workflow("""
        nodes:
          q: {type: input}
          bad: {type: agent, on_error: skip}
          after: {type: agent}
          good: {type: agent}
          both: {type: join}
          out: {type: output, text: "{{ value }} <{{ nodes.bad }}>"}
        edges: [q -> bad -> after -> both, q -> good -> both, both -> out]
    """)
    record = project.run("Hello", replies={"bad": [{"error": 400}], "good": ["Fine."]})
    assert (record["status"], record["answer"]) == ("degraded", "Fine. <>")
    assert record["warnings"] == [{"node": "bad", "message": "Skipped: local answered HTTP 400: a scripted error."}]


def test_a_run_whose_only_branch_is_skipped_has_failed(project):
    chain(project, {"on_error": "skip"})
    record = project.run("Hello", replies={"a": [{"error": 400}]}, code=1)
    assert (record["status"], record["error"]["node"], record["error"]["kind"]) == ("failed", "a", "model")


def test_a_spent_budget_is_never_skipped_and_nothing_is_sent(project, model):
    chain(project, {"on_error": "skip"}, budget=0.0001)
    record = project.run("Hello", code=1)
    assert (record["error"]["kind"], record["warnings"], model.requests) == ("budget", [], [])


def test_a_failed_run_keeps_what_it_spent_and_waits_for_the_call_under_way(project, model, monkeypatch):
    project.workflow(f"""
        model: {MODEL}
        nodes:
          q: {{type: input}}
          first: {{type: agent}}
          bad: {{type: agent, instructions: Fail.}}
          slow: {{type: agent, instructions: Linger.}}
          never: {{type: agent}}
          both: {{type: join}}
          out: {{type: output}}
        edges: [q -> first -> bad -> both, first -> slow -> never -> both, both -> out]
    """)
    refused, save = threading.Event(), StepJournal.save_step

    def saving(journal, step):
        save(journal, step)
        if step.failed:
            refused.set()

    def answer(prompt):
        if "Fail." in prompt:
            until(lambda: len(model.requests) == 3)
            return Answer(status=400)
        return Answer(wait=1 if "Linger." in prompt and refused.wait(60) else 0)

    model.answer = answer
    monkeypatch.setattr(StepJournal, "save_step", saving)
    record = project.run("Hello", code=1)
    assert (record["error"]["node"], called(record), len(model.requests)) == ("bad", ["first", "slow"], 3)
    assert record["cost_usd"] == pytest.approx(2 * USD_A_CALL)
    assert project.runs() == [record]


def test_a_script_that_runs_out_names_the_node(project):
    chain(project, {})
    error = project.run("Hello", replies={"a": [{"when": "Goodbye", "text": "Hi"}]}, code=1)["error"]
    assert (error["node"], error["kind"]) == ("a", "script")
    assert error["message"].startswith("The script has no reply left for 'a'.")
