"""What a command costs before it does its work.

A cold run is a new process that runs two agents in a row, on a loopback model that answers at once. Its ledger is
already made. The script is written by hand, with the same client and library versions, in an environment that has only
those. It checkpoints each step to SQLite with LangGraph's saver. It checks no file, keeps no record and prices nothing.
"""

import sys

from benchmarks.speed import model
from benchmarks.speed.measuring import CRONOGRAPH, PROGRAMS, amount, in_turns, ratio, write_repo
from benchmarks.speed.peers import peer

TWO_AGENTS = {
    "model": f"openai:{model.NAME}",
    "nodes": {
        "request": {"type": "input"},
        "draft": {"type": "agent", "instructions": "Write a draft."},
        "edit": {"type": "agent", "instructions": "Shorten it."},
        "answer": {"type": "output"},
    },
    "edges": ["request -> draft -> edit -> answer"],
}


def figures(scratch):
    ours, click = in_turns(
        (scratch, [CRONOGRAPH, "--help"], "Commands:"), (scratch, [sys.executable, "-c", "import click"]), rounds=21
    )
    yield ratio("`--help`", ours.seconds, "Python importing click", click.seconds, 1.5)

    repo = write_repo(scratch / "repo", {"workflows/two.yaml": TWO_AGENTS})
    with model.serving():
        ours, script = in_turns(
            (repo, [CRONOGRAPH, "run", "two", "Ferries."], "2 model calls"),
            (scratch, [peer("langgraph", "python"), PROGRAMS / "two_agents.py", model.NAME, "Ferries."], model.REPLY),
            rounds=11,
        )
    yield ratio("`run`, two agents, cold", ours.seconds, "a LangGraph script", script.seconds, 1.0)
    yield amount("Its peak memory", ours.megabytes, " MB", 160)
