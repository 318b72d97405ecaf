import time

import pytest

from tests.support.flows import ending, flow, node
from tests.support.models import Answer

PAY = """
    import os
    def pay(amount: int):
        with open(os.environ["PAID"], "a") as file:
            file.write(f"{amount}\\n")
        return f"paid {amount}"
"""


def clerk(**fields):
    tool = node("python", call="pay.py:pay", **{"approval": True} | fields)
    return flow(
        "q -> a -> out", {"model": "openai:gpt-4o-mini", "tools": {"pay": tool}}, a=node("agent", tools=["pay"])
    )


@pytest.fixture
def paid(project, model, tmp_path, monkeypatch):
    (log := tmp_path / "paid").touch()
    monkeypatch.setenv("PAID", str(log))
    project.write("workflows/pay.py", PAY)
    project.workflow(clerk())
    model.answer = lambda prompt: "Done." if "tool_call_id" in prompt else Answer("", "pay", {"amount": 5})
    return lambda: log.read_text().split()


def result(model):
    return model.requests[-1]["messages"][-1]["content"]


def test_an_approved_call_runs_once_from_the_files_that_it_began_with(project, model, paid, either_database):
    run = project.run("Pay.", code=3)
    assert [(one["node"], one["candidate"]) for one in run["waiting"]] == [("a", {"amount": 5})]
    assert paid() == []
    project.write("workflows/pay.py", "broken(")
    assert ending(project.cli("approve", run["id"], "--json")) == ("succeeded", "Done.")
    assert (paid(), len(model.requests), result(model)) == (["5"], 2, "paid 5")


def test_a_rejection_is_the_result_of_the_call(project, model, paid):
    run = project.cli("reject", project.run("Pay.", code=3)["id"], "--note", "Too much.", "--json")
    assert (ending(run), paid()) == (("succeeded", "Done."), [])
    assert result(model) == "Error: A person rejected this call, so it was not made. Too much."


def test_an_edit_must_fit_the_parameters(project, model, paid):
    run = project.run("Pay.", code=3)["id"]
    for text, said in (("five", "is not JSON"), ("[]", "not a JSON object"), ('{"amount": "x"}', "parameters of")):
        project.cli("approve", run, "--edit", str(project.write("edit.json", text)), code=2)
        assert said in project.said()
    record = project.cli("approve", run, "--edit", str(project.write("edit.json", '{"amount": 3}')), "--json")
    assert (paid(), record["tool_calls"][0]["args"]) == (["3"], {"amount": 3})
    assert result(model) == '[A person changed the arguments to {"amount": 3}]\npaid 3'


def test_calls_in_one_turn_are_answered_in_order(project, model, paid, monkeypatch):
    from runner.nodes.agent import tool_loop

    def with_more_calls(*args, **more):
        if (reply := call_model(*args, **more)).tool_calls:
            reply.tool_calls = [{**reply.tool_calls[0], "id": f"c{9 - n}", "args": {"amount": n}} for n in range(3)]
        return reply

    call_model = tool_loop.call_model
    monkeypatch.setattr(tool_loop, "call_model", with_more_calls)
    run = project.run("Pay.", code=3)
    assert [one["candidate"]["amount"] for one in run["waiting"]] == [0, 1, 2]
    project.cli("approve", run["id"], code=3)
    project.cli("reject", run["id"], code=3)
    project.cli("approve", run["id"])
    assert (paid(), len(model.requests)) == (["0", "2"], 2)


@pytest.mark.long
def test_a_call_that_was_interrupted_is_not_made_again(project, model, paid, monkeypatch):
    from runner.core.errors import RunError
    from runner.nodes.agent.tool_loop import Conversation

    def cut_off(self, *args):
        attempt(self, *args)
        raise RunError("timeout", "Cut off.", transient=True)

    attempt = Conversation._attempt
    monkeypatch.setattr(Conversation, "_attempt", cut_off)
    project.cli("approve", project.run("Pay.", code=3)["id"])
    assert paid() == ["5"]
    assert "may have taken effect" in result(model)


@pytest.mark.long
def test_it_expires(project, paid):
    project.workflow(clerk(expires="1s"))
    run = project.run("Pay.", code=3)["id"]
    time.sleep(1.1)
    project.cli("approve", run, code=2)
    assert (project.cli("runs show", run, "--json")["status"], paid()) == ("failed", [])


def test_a_replay_stops_at_the_call(project, paid):
    project.cli("approve", run := project.run("Pay.", code=3)["id"])
    assert "A replay stops at the approval 'a'" in project.cli("replay", run)
    assert paid() == ["5"]


def test_a_case_answers_under_the_name_of_the_agent(project, paid):
    case = {
        "name": "edited",
        "replies": {"a": [{"tool": "pay", "args": {"amount": 5}}, "Done."]},
        "approvals": {"a": [{"decision": "approved", "edit": {"amount": 2}}]},
        "expect": {"answer": "Done."},
    }
    project.write("workflows/w.tests.yaml", {"cases": [case]})
    assert "1 passed" in project.cli("test")


def test_a_plan_calls_out_its_removal(project, paid):
    assert "with approval" in project.cli("graph w")
    project.commit()
    project.workflow(clerk(approval=False))
    assert "Removed approval of the tool" in project.cli("plan --base HEAD")
