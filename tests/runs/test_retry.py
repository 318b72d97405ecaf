"""What another attempt at a failed run pays for."""

import pytest

from runner.ledger import codec, journal
from runner.ledger.state import State
from runner.ledger.tables import steps
from tests.support.flows import flow, node
from tests.support.models import Answer
from tests.support.news import feed

TASKS = "\n".join(f"Task-{number}." for number in range(10))
TOP = {"model": "openai:gpt-5-mini"}


def agent(instructions, **fields):
    return node("agent", instructions=instructions, retries=0, **fields)


def fan_out(**last):
    nodes = {"each": node("map"), "work": agent("Work.", on_error="skip"), "all": node("join")}
    return flow("q -> each -> work -> all -> last -> out", TOP, **nodes, last=agent("Sum up.", **last))


def fail_then_retry(project, model, failing, text=TASKS):
    """The record of the second attempt, and the system messages of its calls."""
    model.answer = lambda prompt: Answer(status=503) if any(word in prompt for word in failing) else "Done."
    project.commit()  # a retry keeps steps only if it knows that the files are the same
    failed = project.run(text, code=1)
    model.answer = lambda prompt: "Done."
    model.requests.clear()
    record = project.cli("runs retry --json", failed["id"])
    return record, [request["messages"][0]["content"].split("\n")[0] for request in model.requests]


@pytest.mark.parametrize("mounted", [False, True])
def test_a_skipped_task_stays_skipped_when_something_else_failed_the_run(project, model, either_database, mounted):
    project.workflow(fan_out(), "child" if mounted else "w")
    if mounted:
        project.workflow(flow("q -> m -> out", m=node("workflow", uses="child")))
    record, asked = fail_then_retry(project, model, ["Task-3.", "Sum up."])
    assert (record["status"], len(record["warnings"]), asked) == ("degraded", 1, ["Sum up."])


@pytest.mark.parametrize("mounted", [False, True])
def test_skips_that_left_no_answer_are_tried_again_with_what_follows_them(project, model, either_database, mounted):
    project.workflow(fan_out(on_error="skip"), "child" if mounted else "w")
    if mounted:
        project.workflow(flow("q -> m -> out", m=node("workflow", uses="child")))
    record, asked = fail_then_retry(project, model, ["Task-3.", "Sum up."])
    assert (record["status"], asked) == ("succeeded", ["Work.", "Sum up."])
    assert "Task-3." in model.prompts[-1]


def test_what_was_built_on_a_skip_is_redone_and_a_parallel_branch_is_not(project, model):
    project.workflow(flow("q -> a -> out", TOP, a=agent("Inside.")), "child")
    nodes = {"shaky": agent("Shaky.", on_error="skip"), "sound": agent("Sound."), "both": node("join")}
    nodes |= {"m": node("workflow", uses="child"), "out": node("output", text="{{ 1 / nodes.shaky | length }}")}
    project.workflow(flow("q -> shaky -> both, q -> sound -> both, both -> m -> out", TOP, **nodes))
    record, asked = fail_then_retry(project, model, ["Shaky."])
    assert (record["status"], record["answer"], asked) == ("succeeded", "0.2", ["Shaky.", "Inside."])


@pytest.mark.parametrize("on_error", ["fail", "skip"])
def test_an_exhausted_loop_starts_again_and_what_came_before_it_is_kept(project, model, on_error):
    check = node("grader", checks={"max_words": 1}, max_attempts=2, on_exhausted="fail", on_error=on_error)
    edges = "q -> first -> write -> check, check.revise -> write.feedback, check.pass -> out"
    project.workflow(flow(edges, TOP, first=agent("First."), write=agent("Write."), check=check))
    model.answer = lambda prompt: "Too many words."
    project.commit()
    failed = project.run("Go.", code=1)
    model.answer = lambda prompt: "Short."
    record = project.cli("runs retry --json", failed["id"])
    assert (record["answer"], record["decisions"], len(model.requests)) == ("Short.", {"check": ["pass"]}, 4)


@pytest.mark.long
def test_a_thousand_skipped_tasks_are_tried_again(project):
    nodes = {"each": node("map", max_tasks=1000), "work": agent("{{ 1 / 0 }}", on_error="skip"), "all": node("join")}
    project.workflow(flow("q -> each -> work -> all -> out", TOP, **nodes))
    project.commit()
    failed = project.run("x\n" * 1000, code=1)
    record = project.cli("runs retry --json", failed["id"], code=1)
    assert (record["attempt"], record["error"]) == (2, failed["error"])


def test_a_run_that_an_earlier_release_left_with_no_answer_starts_afresh(project, model):
    project.workflow(flow("q -> a -> out", TOP, a=agent("Work.", on_error="skip")))
    model.answer = lambda prompt: Answer(status=503)
    project.commit()
    failed = project.run("Go.", code=1)
    with State(project.root).database.write() as connection:
        for step in journal.read_steps(connection, failed["id"]):
            older = {name: value for name, value in codec.STEP.encode(step).items() if name != "redo"}
            connection.execute(steps.update().where(steps.c.key == step.key).values(step=older))
    model.answer = lambda prompt: "Done."
    assert project.cli("runs retry --json", failed["id"])["answer"] == "Done."


def test_a_source_that_is_down_does_not_make_the_daemons_retry_pay_again(rig, project, model):
    project.write("workflows/news.json", feed("news", "Rain", "Snow"))
    nodes = {"up": node("fetch", sources=[{"feed": "news.json"}]), "both": node("join")}
    nodes |= {"down": node("fetch", sources=[{"feed": f"{rig.site.url}/missing"}])}
    nodes |= {"a": agent("First."), "b": agent("Second.")}
    project.workflow(flow("up -> both, down -> both, both -> a -> b -> out", TOP, **nodes))
    model.answer = lambda prompt: Answer(status=503) if len(model.prompts) == 2 else "Done."
    rig.schedule(retries=1)
    rig.deploy()
    rig.reach("01:00", "01:00:11")
    assert ([(run["status"], run["attempt"]) for run in rig.runs()], len(model.prompts)) == ([("degraded", 2)], 3)


def test_a_skipped_mount_whose_loop_was_exhausted_stays_skipped(project, model):
    check = node("grader", checks={"max_words": 1}, max_attempts=1, on_exhausted="fail")
    edges = "q -> write -> check, check.revise -> write.feedback, check.pass -> out"
    project.workflow(flow(edges, TOP, write=agent("Write."), check=check), "child")
    nodes = {"m": node("workflow", uses="child", on_error="skip"), "both": node("join"), "last": agent("Sum up.")}
    project.workflow(flow("q -> m -> both, q -> both, both -> last -> out", TOP, **nodes))
    model.answer = lambda prompt: Answer(status=503) if len(model.prompts) == 2 else "Too many words."
    project.commit()
    record = project.cli("runs retry --json", project.run("Go.", code=1)["id"])
    assert (record["status"], len(model.prompts)) == ("degraded", 3)
