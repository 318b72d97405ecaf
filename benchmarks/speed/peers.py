"""The programs to compare with. Each has an environment of its own in the cache folder, on this same Python."""

import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from benchmarks.speed.measuring import ROOT

REQUIREMENTS = {
    "check-jsonschema": ["check-jsonschema==0.40.*"],
    "openstategraph": ["openstategraph[openai,sqlite]==0.4.0"],
    "yamlgraph": ["yamlgraph==0.6.5"],
    # At the versions that Cronograph has.
    "langgraph": [
        "langgraph",
        "langgraph-checkpoint-sqlite",
        "langchain-openai",
        f"--constraint={ROOT / 'constraints.txt'}",
    ],
}


def peer(name, program=None):
    folder = platformdirs.user_cache_path("cronograph") / "peers" / name
    pins = (ROOT / "constraints.txt").read_text() if name == "langgraph" else ""
    wanted = repr([REQUIREMENTS[name], sys.version, pins])
    if not (stamp := folder / "installed").exists() or stamp.read_text() != wanted:
        print(f"Installing {name}.", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        uv = [Path(sys.executable).with_name("uv"), "--quiet"]
        subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
        subprocess.run([*uv, "pip", "install", "--python", folder, *REQUIREMENTS[name]], check=True)
        stamp.write_text(wanted)
    return folder / "bin" / (program or name)


def state_graph(nodes, edges):
    """An OpenStateGraph document, from {id: (type, data)} and `node.port -> node.port`."""
    ends = [[dict(zip(("nodeId", "portId"), end.split("."), strict=True)) for end in e.split(" -> ")] for e in edges]
    return {
        "version": 3,
        "name": "Benchmark",
        "settings": {},
        "nodes": [
            {"id": name, "type": kind, "data": data, "position": {"x": 0, "y": 0}}
            for name, (kind, data) in nodes.items()
        ],
        "edges": [{"source": source, "target": target} for source, target in ends],
    }
