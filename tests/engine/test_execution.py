import os
import signal
from collections import Counter

from runner.language.repo import Repo
from runner.ledger import runs
from runner.ledger.state import State
from runner.runs.execute import Options
from runner.runs.manual import carry_on
from tests.support.flows import ending, flow, node
from tests.support.models import Answer
from tests.support.project import called, until

OPENAI = {"model": "openai:gpt-4o-mini"}


def test_a_resume_after_sigkill_pays_for_no_finished_call(project, model):
    """It dies in a mount, in one of a map's tasks, between the two calls of one node."""
    judge = node("grader", criteria="Good.")
    project.workflow(flow("q -> a -> g, g.revise -> a.feedback, g.pass -> out", OPENAI, g=judge), "child")
    nodes = {"each": node("map"), "m": node("workflow", uses="child"), "j": node("join")}
    project.workflow(flow("q -> first -> each -> m -> j -> out", OPENAI, **nodes))
    hang = [True]

    def answer(prompt):
        if "Criteria" not in prompt:
            return "quick\nslow" if "Start" in prompt else "Draft"
        if "slow" in prompt and "cannot be used" not in prompt:
            return "Nonsense"
        return Answer('{"verdict": "pass"}', wait=60 if "slow" in prompt and hang else 0)

    model.answer = answer
    process = project.start("run w Start")
    until(lambda: len(model.prompts) == 6 and len(project.runs()[0]["calls"]) == 5)
    run_id = project.runs()[0]["id"]
    state = State(project.root)
    with state.database.write() as connection:
        runs.update(connection, run_id, owner=None)  # as a run from the daemon's queue has it
    os.kill(process.pid, signal.SIGKILL)
    process.wait()
    hang.clear()
    record = carry_on(state, Repo(project.root), run_id, Options()).as_json()
    assert ending(record) == ("succeeded", "### quick\n\nDraft\n\n### slow\n\nDraft")
    assert Counter(called(record)) == {"first": 1, "m/a": 2, "m/g": 3}
    assert len(model.prompts) == 7 and "cannot be used" in model.prompts[-1]


def test_a_failure_lets_calls_under_way_finish_and_starts_nothing_new(project, model):
    bad = node("agent", instructions="Refused")
    project.workflow(flow("q -> slow -> later -> out, q -> bad -> out2", OPENAI, bad=bad))

    def answer(prompt):
        until(lambda: len(model.prompts) == 2)
        return Answer(status=400) if "Refused" in prompt else Answer(wait=0.3)

    model.answer = answer
    record = project.run(code=1)
    assert (ending(record), called(record), len(model.prompts)) == (("failed", "bad", "model"), ["slow"], 2)


def test_a_join_fires_when_the_last_branch_that_it_waits_for_goes_elsewhere(project):
    edges = "q -> j -> out, q -> a -> b -> s, s.yes -> j, s.else -> out2"
    project.workflow(flow(edges, j=node("join"), s=node("switch", cases={"yes": "false"})))
    assert ending(project.run("Early", replies={"a": ["A"], "b": ["B"]})) == ("succeeded", "Early")


def test_no_name_is_reserved(project):
    names = ["START", "END", "state", "tokens", "nodes", "value", "messages", "in", "end", "my-node"]
    project.workflow(flow(" -> ".join(["q", *names, "out"])))
    assert called(project.run(replies={name: [name] for name in names})) == names
