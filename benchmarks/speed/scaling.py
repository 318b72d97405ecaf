"""How a run's CPU time and stored bytes grow from 100 to 1,000 nodes or tasks. A ratio of 10 is linear.

Every agent gets a scripted reply of 1 KB, so this measures the engine and the ledger alone. Time includes reading and
linting the file but not imports. Bytes are the ledger's growth. `parallel_nodes` has the shapes that have a goal.
"""

import itertools
import json
import tempfile
import time
from pathlib import Path

from benchmarks.speed.measuring import SAMPLES, ratio
from runner.language.replies import Reply
from runner.language.repo import Repo
from runner.ledger.state import State
from runner.runs.execute import Options
from runner.runs.manual import run_workflow

REPLY = Reply(text="word " * 200)


def chain(size):
    return ["input", *(f"agent{n}" for n in range(size - 2)), "output"], []


def parallel(size):
    return [], [["input", f"agent{n}", "join"] for n in range(size - 3)] + [["join", "output"]]


def joins(size):
    """In series, and each holds a value from the start while it waits for the one before."""
    names = [name for n in range(size // 2 - 1) for name in (f"join{n}", f"agent{n}")]
    return ["input", *names, "output"], [["input", name] for name in names[2::2]]


def tasks(size):
    return ["input", "map", "agent", "join", "output"], []


def mounted_tasks(size):
    return ["input", "map", "workflow", "join", "output"], []


def write(root, name, path, more, size):
    edges = [edge for names in (path, *more) for edge in itertools.pairwise(names)]
    fields = {"map": {"max_tasks": size}, "workflow": {"uses": "child"}}
    nodes = {node: {"type": node.rstrip("0123456789"), **fields.get(node, {})} for edge in edges for node in edge}
    workflow = {"nodes": nodes, "edges": [" -> ".join(edge) for edge in edges]}
    (root / "workflows" / f"{name}.yaml").write_text(json.dumps(workflow, indent=1))
    return nodes


def stored(state):
    with state.database.read() as connection:
        pages, size = (connection.exec_driver_sql(f"PRAGMA {what}").scalar() for what in ("page_count", "page_size"))
    return pages * size


def measure(shape, size):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "workflows").mkdir()
        write(root, "child", ["input", "agent", "output"], [], size)
        nodes = write(root, "w", *shape(size), size)
        script = {name: [REPLY] * (size if name.endswith("agent") else 1) for name in [*nodes, "workflow/agent"]}
        text = "\n".join(f"Task {n}" for n in range(size if "map" in nodes else 1))
        state = State(root, root / "state")
        before, began = stored(state), time.process_time()
        record = run_workflow(state, Repo(root), "w", {"text": text}, Options(script=script))
        seconds, grown = time.process_time() - began, stored(state) - before
        state.database.close()
    assert record.status == "succeeded" and len(record.calls) >= size // 2 - 1, record.error
    return seconds, grown / 1e6


def growth(what, shape, most=None, rounds=SAMPLES):
    measure(shape, 10)  # imports
    many, few = zip(*([measure(shape, size) for size in (1000, 100)] for _ in range(rounds)), strict=True)
    (slow, large), (quick, small) = zip(*many, strict=True), zip(*few, strict=True)
    yield ratio(f"CPU time of 1,000 {what}", slow, "100", quick, most)
    yield ratio("What they store", large, "100", small, most, " MB")


def figures(scratch):
    yield from growth("nodes in a chain", chain)
    yield from growth("nodes, half of them joins", joins)
    yield from growth("tasks that each mount a workflow", mounted_tasks)
