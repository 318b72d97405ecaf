import pytest

from tests.support.flows import PASS, ending, flow, node, revise, warned
from tests.support.project import called

DESKS = "q -> r, r.billing -> billing -> out, r.tech -> tech -> out2"
GRADER = node("grader", criteria="Kind.")


def router(**fields):
    return node("router", branches={"billing": "Invoices.", "tech": "Faults."}, **fields)


def test_only_the_picked_branch_runs_and_gets_the_value(project):
    project.workflow(flow(DESKS, r=router()))
    replies = {"r": [{"when": "tech: Faults.", "branch": "tech"}], "tech": [{"when": "It broke", "text": "Fixed."}]}
    record = project.run("It broke", replies=replies)
    assert (record["output"], record["decisions"], called(record)) == ("out2", {"r": ["tech"]}, ["r", "tech"])


@pytest.mark.parametrize(
    ("fields", "first", "code", "end", "warnings"),
    [
        ({}, {"branch": "sales"}, 1, ("failed", "r", "model"), []),
        ({"fallback": "tech"}, {"branch": "sales"}, 0, ("degraded", "Fixed."), ["r"]),
        ({"fallback": "tech"}, {"error": 401}, 1, ("failed", "r", "model"), []),
    ],
)
def test_the_fallback_is_only_for_two_invalid_replies(project, fields, first, code, end, warnings):
    project.workflow(flow(DESKS, r=router(**fields)))
    record = project.run(replies={"r": [first, "Not billing."], "tech": ["Fixed."]}, code=code)
    assert (ending(record), warned(record)) == (end, warnings)


def test_feedback_repeats_the_choice_and_reaches_only_the_first_agent(project, model):
    edges = "q -> r, r.billing -> a -> b -> j, r.tech -> j, j -> g, g.revise -> r.feedback, g.pass -> out"
    project.workflow(flow(edges, r=router(), j=node("join"), g=GRADER))
    verdicts = ['{"verdict": "revise", "feedback": "Be kind."}', '{"verdict": "pass"}']
    replies = iter(['{"branch": "billing"}', "A1", "B1", verdicts[0], "A2", "B2", verdicts[1]])
    model.answer = lambda prompt: next(replies)
    record = project.run("Invoice", "--model", "anthropic:claude-haiku-4-5")
    assert (called(record), record["decisions"]["r"]) == (["r", *"abgabg"], ["billing", "billing"])
    assert ["Be kind." in prompt for prompt in model.prompts] == [False] * 4 + [True, False, False]
    assert "Invoice" in model.prompts[4] and "A1" in model.prompts[4]


def test_a_note_that_meets_no_agent_ends_with_its_loop(project):
    edges = "q -> r, r.billing -> a -> j, r.tech -> j, j -> g, g.revise -> r.feedback, g.pass -> later -> out"
    project.workflow(flow(edges, r=router(), j=node("join"), g=GRADER))
    later = [{"when": "Be kind.", "text": "Saw the note."}, "Saw none."]
    record = project.run(replies={"r": [{"branch": "tech"}], "g": [revise("Be kind."), PASS], "later": later})
    assert ending(record) == ("succeeded", "Saw none.")
