"""Ceilings by hand, and against real runs of random workflows. GRAPH_SEEDS=0:3000 tries more of those."""

import math
import os
import random

import pytest

from runner.language.ceiling import Ceiling
from runner.language.repo import Repo
from runner.ledger.state import State
from runner.lint.linter import Linter
from tests.lint.samples import lines, mounting, one_agent, wired, write
from tests.support import dice, graphs

# With the default limits, a call costs at most $1 and $10.
MODELS = {
    "default": {"model": "openai:cheap", "price": {"input": 31.25, "output": 250}},
    "dear": {"model": "openai:dear", "price": {"input": 312.5, "output": 2500}},
}
DEAR = {"model": "dear"}
LOOP = "input -> agent -> grader; grader.revise -> agent.feedback"
FEED = {"feed": "https://example.com/feed"}
DIGEST = "fetch -> map -> agent -> join -> output"
PLAN = "input -> planner; planner.done -> output; planner.step -> agent"


def ceiling(project, files, inputs=None):
    write(project, {"cronograph.yaml": lines(models=MODELS), **files})
    linter = Linter(Repo(project.root))
    assert [finding for finding in linter.check_all() if finding.severity == "error"] == []
    return linter.ceilings.of(linter.workflow("w"), inputs)


@pytest.mark.parametrize(
    ("edges", "fields", "calls", "usd"),
    [
        ("input -> output", {}, 0, 0),
        ("input -> agent -> output", {"agent": {"retries": 9}}, 1, 1),
        ("input -> agent -> output", {"agent": {"max_tokens": 1000, "max_input_tokens": 8000}}, 1, 0.5),
        ("input -> agent -> output", {"agent": {"output_schema": {}}}, 2, 2),
        ("input -> agent -> output", {"agent": {"tools": ["t"]}, "top": {"tools": {"t": {"type": "workflows"}}}}, 8, 8),
        ("input -> agent -> output", {"agent": {"model": "local"}}, 1, 0),
        ("input -> agent -> output", {"agent": {"model": "openai:unlisted"}}, 1, math.inf),
        ("input -> agent1 -> output1; input -> agent2 -> output2", {"agent2": DEAR}, 2, 11),
        # The branch with the most calls is not the dearest one.
        ("input -> router; router.left -> agent1 -> agent2 -> join; router.right -> agent3 -> join -> agent4 -> output",
         {"agent3": DEAR}, 2 + 2 + 1, 2 + 10 + 1),
        (f"{LOOP}; grader.pass -> output", {}, 3 * 3, 9),
        (f"{LOOP}; grader.pass -> output", {"grader": {"criteria": "", "checks": {"max_words": 9}}}, 3, 3),
        (f"{LOOP}; grader.pass -> agent2 -> output; grader.exhausted -> agent3 -> output2", {"agent3": DEAR}, 10, 19),
        ("input -> grader; grader.pass -> output; grader.revise -> agent -> output2", {}, 3, 3),
        (f"{LOOP}; grader.pass -> agent2 -> grader2; grader2.revise -> agent2.feedback; grader2.pass -> output", {},
         9 + 9, 18),
        ("input -> agent1 -> agent2 -> grader2; grader2.revise -> agent2.feedback; grader2.pass -> grader1;"
         "grader1.revise -> agent1.feedback; grader1.pass -> output", {"grader1": {"max_attempts": 2}},
         2 * (1 + 9 + 2), 24),
        (f"{LOOP}; grader.pass -> grader2; grader2.revise -> agent.feedback; grader2.pass -> output",
         {"grader2": DEAR}, 3 * (9 + 2), 3 * (9 + 20)),
        (f"{LOOP}; grader.pass -> approval; approval.rejected -> agent.feedback; approval.approved -> output", {},
         5 * 9, 45),
        # A router asks once, however often it is sent feedback.
        ("input -> router; router.left -> agent -> join; router.right -> join -> grader; grader.pass -> approval;"
         "grader.revise -> router.feedback; approval.rejected -> router.feedback; approval.approved -> output", {},
         2 + 5 * 9, 47),
        (f"{PLAN} -> planner.next", {}, 2 + 8, 10),
        (f"{PLAN} -> planner.next", {"planner": {"max_steps": 3, "compress": DEAR}}, 2 + 3 + 2, 25),
        (f"{PLAN} -> grader; grader.revise -> agent.feedback; grader.pass -> planner.next", {}, 2 + 8 * 9, 74),
        ("input -> supervisor -> agent1 -> join -> grader; supervisor -> agent2 -> join; grader.pass -> output;"
         "grader.revise -> supervisor.feedback", {"agent2": DEAR}, 3 * (2 + 8 + 2), 3 * (2 + 80 + 2)),
        ("input -> map -> agent -> join -> output", {}, 50, 50),
        (DIGEST, {}, 20, 20),
        (DIGEST, {"fetch": {"limit": 3, "sources": [FEED, FEED]}}, 6, 6),
        (DIGEST, {"map": {"max_tasks": 4}}, 4, 4),
        ("fetch -> switch; switch.else -> output2; switch.hit -> map -> agent -> join -> output", {}, 20, 20),
        ("fetch -> approval; approval.rejected -> output2; approval.approved -> map -> agent -> join -> output", {},
         50, 50),
        ("fetch -> map1 -> agent1 -> join1 -> map2 -> agent2 -> join2 -> output", {"map1": {"max_tasks": 5}}, 10, 10),
        ("fetch -> rank -> map -> agent -> join -> output", {}, 20, 20),
        ("fetch -> map1 -> agent1 -> join1 -> rank -> map2 -> agent2 -> join2 -> output",
         {"rank": {"top": 5}, "agent2": DEAR}, 20 + 5, 20 + 50),
        # These joins write Markdown, and nothing limits its lines.
        ("input -> map1 -> agent1 -> join1 -> map2 -> agent2 -> join2 -> output", {"map1": {"max_tasks": 5}}, 55, 55),
        ("fetch1 -> join1; fetch2 -> join1 -> map -> agent -> join -> output", {}, 50, 50),
        ("input -> agent1 -> map -> agent -> join -> output",
         {"agent1": {"output_schema": {"type": "array", "maxItems": 3}}}, 2 + 3, 5),
        (f"{LOOP}; grader.pass -> output", {"top": {"budget": 2.5}}, 9, 2.5),
        (f"{LOOP}; grader.pass -> output", {"top": {"budget": {"run": 20, "day": 4}}}, 9, 4),
    ],
)  # fmt: skip
def test_by_hand(project, edges, fields, calls, usd):
    assert ceiling(project, {"w": wired(edges, **fields)}) == Ceiling(calls, usd)


@pytest.mark.parametrize(
    ("schema", "inputs", "calls"),
    [({}, None, 50), ({"maximum": 9}, None, 9), ({"maximum": 9}, {"n": 2}, 2), ({"default": 2}, None, 50)],
)
def test_a_limit_that_is_an_input(project, schema, inputs, calls):
    text = wired(DIGEST, {"inputs": {"n": {"type": "integer", **schema}}}, fetch={"limit": "{{ inputs.n }}"})
    assert ceiling(project, {"w": text}, inputs) == Ceiling(calls, calls)


def test_mounts_count_with_their_overrides_and_within_their_own_budgets(project):
    edges = "input -> workflow1 -> workflow2 -> map -> workflow3 -> join -> output"
    files = {
        "w": wired(edges, workflow2={"overrides": {"agent": DEAR}}, workflow3={"uses": "capped"}, map={"max_tasks": 4}),
        "capped": mounting(top={"budget": 0.5}),
        "child": one_agent(),
    }
    assert ceiling(project, files) == Ceiling(1 + 1 + 4, 1 + 10 + 4 * 0.5)


def test_absurd_nesting_still_gives_a_number(project):
    edges = [" -> ".join(["input", *(f"agent{n}" for n in range(60)), "grader0"]), "grader60.pass -> output"]
    edges += [f"grader{n}.revise -> agent{n}.feedback; grader{n}.pass -> grader{n + 1}" for n in range(60)]
    text = wired(";".join([*edges, "grader60.revise -> output2"]), {"model": "local"})
    assert 3**60 < ceiling(project, {"w": text}).calls < 10**101


@pytest.mark.parametrize(("generate", "usual"), [(graphs.drawable, 30), (graphs.mutated, 100), (graphs.tangled, 100)])
@pytest.mark.long
def test_no_run_exceeds_its_ceiling(project, monkeypatch, generate, usual):
    monkeypatch.setattr(dice, "_USAGE", {"input_tokens": 16_000, "output_tokens": 2000, "total_tokens": 18_000})
    project.write("cronograph.yaml", lines(models=MODELS))
    state, shares = State(project.root), []
    for seed in range(*map(int, os.environ.get("GRAPH_SEEDS", f"0:{usual}").split(":"))):
        files, rng = generate(seed), random.Random(seed)
        for node in (node for file in files.values() for node in file["nodes"].values()):
            if node["type"] in ("agent", "grader", "router", "planner", "supervisor") and rng.random() < 0.3:
                node |= DEAR
        if graphs.errors(repo := graphs.write(files, project.root)):
            continue
        most = Linter(repo).ceilings.of(repo.workflow("w"))
        for thrown in (dice.Dice(seed), dice.Dice(seed, stubborn=True)):
            record = dice.play(state, repo, thrown)
            about = f"{thrown}\n" + "\n".join(map(graphs.as_yaml, files.values()))
            assert len(record.calls) <= most.calls, about
            assert record.cost_usd <= most.usd, about
            shares.append(record.cost_usd / most.usd if most.usd else 0)
    assert max(shares) == 1, "some run should reach its ceiling, or the dice are too kind"
