"""A run's time against its critical path: `python -m benchmarks.critical_path [GRAPHS]`.

Each agent calls a loopback model that sleeps for as long as the prompt says. The critical path is the longest sum of
sleeps from the input to the output. The time is the whole run's, from reading the file to storing the record, in a
process that has done a run before. It exits 1 if any run takes over 1.15 of its critical path.
"""

import json
import os
import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from runner.language.repo import Repo
from runner.ledger.state import State
from runner.runs.execute import Options
from runner.runs.manual import run_workflow
from tests.support.models import Answer, serve_model

TARGET = 1.15
# A graph is each agent's sleep and the agents that it follows, in order.
TWO_BRANCHES = {"a1": (3, []), "a2": (0, ["a1"]), "b1": (0, []), "b2": (3, ["b1"])}


def random_graph(seed):
    """From 8 to 20 agents. Each follows up to three earlier ones, and one in three is slow."""
    rng, agents = random.Random(seed), {}
    for number in range(rng.randint(8, 20)):
        seconds = rng.uniform(1, 2) if rng.random() < 1 / 3 else rng.uniform(0.1, 0.4)
        agents[f"a{number}"] = round(seconds, 2), rng.sample(list(agents), min(number, rng.choice([0, 1, 1, 1, 2, 3])))
    return agents


def critical_path(agents):
    ends = {}
    for name, (seconds, before) in agents.items():
        ends[name] = seconds + max(map(ends.get, before), default=0)
    return max(ends.values())


def workflow(agents):
    nodes, edges = {"q": {"type": "input"}}, []

    def add(name, node, before):
        nodes[name] = node
        if len(before) > 1:
            nodes[f"to-{name}"] = {"type": "join"}
            edges.extend(f"{source} -> to-{name}" for source in before)
            before = [f"to-{name}"]
        edges.append(f"{before[0] if before else 'q'} -> {name}")

    for name, (seconds, before) in agents.items():
        add(name, {"type": "agent", "instructions": f"Sleep {seconds} seconds."}, before)
    followed = {source for _, before in agents.values() for source in before}
    add("out", {"type": "output"}, [name for name in agents if name not in followed])
    return {"model": "openai:gpt-4o-mini", "nodes": nodes, "edges": edges}


def measure(state, agents):
    (state.root / "workflows" / "w.yaml").write_text(json.dumps(workflow(agents), indent=1))
    began = time.monotonic()
    record = run_workflow(state, Repo(state.root), "w", {"text": "Go."}, Options())
    seconds = time.monotonic() - began
    assert record.status == "succeeded" and len(record.calls) == len(agents), record.error
    return seconds


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else 12
    graphs = {"Two branches": TWO_BRANCHES} | {f"Random {seed}": random_graph(seed) for seed in range(count)}
    ratios = []
    with serve_model() as server, tempfile.TemporaryDirectory() as folder:
        Path(folder, "workflows").mkdir()
        state = State(Path(folder), Path(folder, "state"))
        server.answer = lambda prompt: Answer(wait=float(re.search(r"Sleep (\S+) seconds", prompt)[1]))
        os.environ.update(OPENAI_BASE_URL=f"{server.url}/v1", OPENAI_API_KEY="not-a-real-key")
        measure(state, {"a": (0, []), "b": (0, [])})
        print("| Graph | Agents | Critical path, s | Run, s | Ratio |\n" + "|---" * 5 + "|")
        for name, agents in graphs.items():
            seconds, least = measure(state, agents), critical_path(agents)
            ratios.append(seconds / least)
            print(f"| {name} | {len(agents)} | {least:.2f} | {seconds:.2f} | {ratios[-1]:.2f} |", flush=True)
        state.database.close()
    if count:
        print(f"\nRandom graphs: median {statistics.median(ratios[1:]):.2f}, worst {max(ratios[1:]):.2f}")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
