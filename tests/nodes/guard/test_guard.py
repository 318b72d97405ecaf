import json
import re

import pytest

from tests.support.flows import PASS, ending, flow, node, revise, warned

CARD = "4111 1111 1111 1111"
BLOCKS = node("guard", rules={"credit_card": "block"})
GUARDED = "g.allowed -> out, g.blocked -> outno"
ASKS = "ok.rejected -> outheld"


def kept_nowhere(project):
    return CARD not in project.said() and CARD.encode() not in project.stored()


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("pass", r"Call \+47 912 34 567\."),
        ("redact", r"Call \[REDACTED_PHONE\]\."),
        ("mask", r"Call \+\*\* \*\*\* \*\* 567\."),
        ("hash", r"Call \[PHONE_[0-9a-f]{12}\]\."),
    ],
)
def test_each_action(project, action, expected):
    project.workflow(flow("q -> g, g.allowed -> out", g=node("guard", rules={"phone": action})))
    record = project.run("Call +47 912 34 567.")
    assert re.fullmatch(expected, record["answer"]) and record["decisions"] == {"g": ["allowed"]}


def test_structured_data_keeps_its_shape(project):
    guard = node("guard", rules={"email": "redact", "credit_card": "redact"}, patterns={"badge": r"B-\d+"})
    project.workflow(flow("q -> g, g.allowed -> out", {"inputs": {"data": {"type": "object"}}}, g=guard))
    data = {"a@example.com": ["B-12", 4111111111111111, 7, None], "b@example.com": True}
    assert project.run(None, "--input", f"data={json.dumps(data)}")["outputs"]["out"] == {
        "data": {
            "[REDACTED_EMAIL]": ["[REDACTED_BADGE]", "[REDACTED_CREDIT_CARD]", 7, None],
            "[REDACTED_EMAIL] (2)": True,
        }
    }


def test_what_follows_blocked_cannot_get_at_the_text(project, model):
    guard = node("guard", rules={"credit_card": "block"}, message="No: {{ value | replace(' ', '') }}")
    explain = node("agent", model="openai:gpt-4o-mini", prompt="{{ value }} | {{ inputs.text }} | {{ nodes.q }}")
    project.workflow(flow("q -> g, g.allowed -> out, g.blocked -> a -> outno", g=guard, a=explain))
    record = project.run(f"Use {CARD}")
    assert (record["output"], record["inputs"]) == ("outno", {"text": "Use [BLOCKED_CREDIT_CARD]"})
    assert record["outputs"]["g"] == "No: Use[REDACTED_CREDIT_CARD]"
    assert "4111" not in model.prompts[0] and kept_nowhere(project)


def test_text_that_a_model_wrote_is_kept_nowhere_even_if_the_run_then_fails(project):
    edges = "q -> a -> j, j.revise -> a.feedback, j.pass -> g, g.allowed -> out, g.blocked -> b -> outno"
    project.workflow(flow(edges, j=node("grader", criteria="Good."), g=BLOCKS))
    record = project.run(replies={"a": [CARD, f"It is {CARD}"], "j": [revise(f"Explain {CARD}"), PASS]}, code=1)
    assert record["outputs"]["a"] == "It is [BLOCKED_CREDIT_CARD]" and kept_nowhere(project)


@pytest.mark.parametrize(
    "edges",
    [
        f"q -> ok, ok.approved -> g, {GUARDED}, {ASKS}",
        f"q -> ok, ok.approved -> outyes, {ASKS}, q -> s, s.yes -> g, s.else -> out2, {GUARDED}",
        f"q -> ok, ok.approved -> outyes, {ASKS}, q -> g, {GUARDED}",
        f"q -> ok, ok.approved -> m -> out, {ASKS}",
        f"q -> ok, ok.approved -> outyes, {ASKS}, q -> s, s.yes -> m -> out, s.else -> out2",
        f"q -> asks -> g, {GUARDED}",
    ],
)
def test_it_still_blocks_after_a_pause_and_the_text_was_never_stored(project, edges):
    project.workflow(flow(f"q -> g, {GUARDED}", g=BLOCKS), "guarded")
    project.workflow(flow(f"q -> ok, ok.approved -> out, {ASKS}", ok=node("approval")), "asks")
    nodes = {"g": BLOCKS, "ok": node("approval", message="{{ value }}?"), "s": node("switch", cases={"yes": "true"})}
    nodes |= {"m": node("workflow", uses="guarded"), "asks": node("workflow", uses="asks")}
    project.workflow(flow(edges, **{name: nodes[name] for name in nodes if re.search(rf"\b{name}\b", edges)}))
    record = project.run(f"Use {CARD}", code=3)
    assert kept_nowhere(project)
    record = project.cli("approve --json", record["id"])
    assert ["blocked"] in record["decisions"].values() and record["status"] == "succeeded" and kept_nowhere(project)


def test_an_approvers_edit_and_note_are_screened_too(project):
    project.workflow(flow(f"q -> ok, ok.approved -> g, {GUARDED}, {ASKS}", ok=node("approval"), g=BLOCKS))
    run = project.run("Clean", code=3)["id"]
    record = project.cli("approve --json", run, "--edit", str(project.write("edit.txt", CARD)), "--note", CARD)
    assert record["output"] == "outno" and kept_nowhere(project)


def test_a_schedules_blocked_input_stays_out_of_the_record_after_a_resume(project):
    edges = f"q -> g, g.allowed -> out, g.blocked -> ok, ok.approved -> outno, {ASKS}"
    project.workflow(flow(edges, ok=node("approval"), g=BLOCKS, outno=node("output", text="{{ inputs.text }}")))
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "inputs": {"text": CARD}})
    record = project.cli("approve --json", project.cli("schedules trigger s --json", code=3)["id"])
    assert (record["inputs"], record["answer"]) == ({"text": "[BLOCKED_CREDIT_CARD]"}, "[BLOCKED_CREDIT_CARD]")


@pytest.mark.parametrize("in_a_mount", [False, True])
def test_nothing_stays_withheld_that_was_not_blocked(project, in_a_mount):
    edges = f"q -> a -> g, g.blocked -> outno, g.allowed -> ok, ok.approved -> out, {ASKS}"
    project.workflow(flow(edges, g=BLOCKS, ok=node("approval"), out=node("output", text="{{ nodes.q }}")), "child")
    project.workflow(flow("q -> m -> out", m=node("workflow", uses="child")))
    record = project.run(CARD, name="w" if in_a_mount else "child", replies={"a": ["Hi"], "m/a": ["Hi"]}, code=3)
    assert (record["inputs"], record["outputs"]["q"]) == ({"text": CARD}, CARD)
    assert ending(project.cli("approve --json", record["id"])) == ("succeeded", CARD)


def test_a_run_says_so_if_a_pause_cost_it_text_that_was_never_blocked(project):
    project.workflow(flow(f"q -> ok, ok.approved -> a -> g, {GUARDED}, {ASKS}", ok=node("approval"), g=BLOCKS))
    record = project.cli("approve --json", project.run(CARD, code=3)["id"], *project.script({"a": ["Hi"]}))
    assert (ending(record), warned(record)) == (("degraded", "Hi"), ["ok"])


def test_a_broad_pattern_cannot_damage_the_runs_own_bookkeeping(project):
    guard = node("guard", rules={"word": "block"}, patterns={"word": r"\d+|text|value|note|message|candidate"})
    edges = f"q -> a -> ok, ok.rejected -> a.feedback, ok.approved -> g, {GUARDED}"
    project.workflow(flow(edges, ok=node("approval", max_rounds=2), g=guard))
    run, script = project.run("Hi", replies={"a": ["One"]}, code=3)["id"], project.script({"a": ["Two"]})
    assert project.cli("reject --json", run, *script, code=3)["inputs"] == {"text": "Hi"}
    assert ending(project.cli("reject --json", run, code=1)) == ("failed", "ok", "exhausted")
