"""The engine against a plain interpreter, on random workflows with random delays. GRAPH_SEEDS=0:3000 tries more."""

import os
from collections import Counter

import pytest

from runner.ledger.state import State
from tests.support import graphs
from tests.support.dice import Dice, play
from tests.support.interpreter import interpret

pytestmark = pytest.mark.long


def seeds(usual):
    return range(*map(int, os.environ.get("GRAPH_SEEDS", f"0:{usual}").split(":")))


def agree(state, repo, files, dice):
    """Gives the status."""
    expected, record = interpret(files, dice), play(state, repo, dice, longest_call=0.04)
    about = f"{dice}\n" + "\n".join(map(graphs.as_yaml, files.values()))
    assert (record.status, record.answer) == (expected.status, expected.answer), f"{record.error}\n{about}"
    calls = Counter(call.node for call in record.calls)
    if record.error:
        assert record.error.node in expected.blamed, f"{record.error}\n{about}"
        assert calls <= expected.calls, about
        return record.status

    def settled(by_node):
        return {node: value for node, value in by_node.items() if not node.startswith(tuple(expected.cut_short))}

    assert settled(calls) == settled(expected.calls), about
    assert settled(record.decisions) == settled(expected.decisions), about
    assert settled(record.outputs) == settled(expected.outputs), about
    assert settled({notice.node: True for notice in record.warnings}) == settled(dict.fromkeys(expected.warned, True))
    return record.status


def test_a_drawable_graph_lints_clean_and_does_what_the_interpreter_does(project):
    state, statuses = State(project.root), set()
    for seed in seeds(40):
        repo = graphs.write(files := graphs.drawable(seed), project.root)
        assert graphs.errors(repo) == [], seed
        statuses.add(agree(state, repo, files, Dice(seed)))
    assert statuses == {"succeeded", "degraded", "failed"}


@pytest.mark.parametrize("generate", [graphs.mutated, graphs.tangled])
def test_any_graph_that_lints_clean_stops_and_does_what_the_interpreter_does(project, generate):
    state, clean = State(project.root), 0
    for seed in seeds(300):
        repo = graphs.write(files := generate(seed), project.root)
        if graphs.errors(repo):
            continue
        clean += 1
        for other in range(5):  # the interpreter asserts that it stops and that no two laps meet, and is quick
            interpret(files, Dice(other))
        if clean <= 25 or "GRAPH_SEEDS" in os.environ:
            agree(state, repo, files, Dice(seed, stubborn=seed % 5 == 0))
    assert clean > 25
