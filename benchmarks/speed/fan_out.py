"""One worker over 256 tasks, in processes that have already done it once."""

import contextlib
import subprocess
import sys

from benchmarks.speed import model
from benchmarks.speed.measuring import PROGRAMS, ratio, write_repo
from benchmarks.speed.peers import peer, state_graph

TASKS, ROUNDS = 256, 11
FILES = {
    "workflows/fan.yaml": {
        "model": f"openai:{model.NAME}",
        "nodes": {
            "request": {"type": "input"},
            "each": {"type": "map", "max_tasks": TASKS},
            "work": {"type": "agent", "instructions": "Do it."},
            "all": {"type": "join"},
            "answer": {"type": "output"},
        },
        "edges": ["request -> each -> work -> all -> answer"],
    },
    # With no rules, its supervisor splits a list with no model, as a map does.
    "peer/fan/workflow.json": state_graph(
        {
            "request": ("input.text", {}),
            "each": ("orchestrate.supervisor", {"maxSubtasks": TASKS}),
            "work": ("orchestrate.worker", {"default": True, "role": "Do it."}),
            "all": ("function.format_report", {}),
            "answer": ("output.formatted", {}),
        },
        [
            "request.text -> each.instruction",
            "each.workers -> work.dispatch",
            "work.result -> all.candidate",
            "all.report -> answer.result",
        ],
    ),
}


def figures(scratch):
    repo = write_repo(scratch, FILES)
    pythons = {"cronograph": sys.executable} | {name: peer(name, "python") for name in ("openstategraph", "langgraph")}
    with model.serving(), contextlib.ExitStack() as stack:
        programs = [
            stack.enter_context(
                subprocess.Popen(
                    [python, PROGRAMS / "warm_fan_out.py", name, model.NAME, model.REPLY, str(TASKS)],
                    cwd=repo,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for name, python in pythons.items()
        ]
        rounds = [[once(program) for program in programs] for _ in range(ROUNDS + 1)][1:]
    ours, state, script = zip(*rounds, strict=True)
    yield ratio(f"Fan-out of {TASKS}, warm", ours, "OpenStateGraph", state, 0.6)
    yield ratio("The same", ours, "a LangGraph script", script, 1.15)


def once(program):
    print(file=program.stdin, flush=True)
    return float(program.stdout.readline() or sys.exit(f"{program.args[2]} failed."))
