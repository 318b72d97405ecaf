"""Lint's CPU time on the hardest files within the limits, and on files past them: `python -m benchmarks.lint_limits`.

Exits 1 if one takes too long.
"""

import itertools
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.measuring import CRONOGRAPH, isolate

POLICY = {"models": {"default": "anthropic:claude-haiku-4-5"}, "policy": {"budget": {"run": 1e308}}}
FIELDS = {"grader": {"criteria": "Good."}, "switch": {"cases": {"hit": "value"}}}


def cpu_seconds(folder, code):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([CRONOGRAPH, "lint"], cwd=folder, capture_output=True, text=True, timeout=120)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != code:
        sys.exit(f"Lint exited {done.returncode} on {folder.name}:\n{(done.stdout + done.stderr)[:2000]}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def repo(folder, workflows, settings=None):
    (folder / "workflows").mkdir(parents=True)
    (folder / "cronograph.yaml").write_text(json.dumps(settings or {}))
    for name, text in workflows.items():
        (folder / f"workflows/{name}.yaml").write_text(text)
    return folder


def graph(*edges, **fields):
    """A node's name is its kind and a number."""
    names = dict.fromkeys(end.split(".")[0] for edge in edges for end in edge.split(" -> "))
    kinds = {name: name.rstrip("0123456789") for name in names}
    nodes = {name: {"type": kind, **FIELDS.get(kind, {}), **fields.get(name, {})} for name, kind in kinds.items()}
    return json.dumps({"nodes": nodes, "edges": edges})


def chain(*names):
    return [f"{source} -> {target}" for source, target in itertools.pairwise(names)]


def judged(port, heads):
    """From a port to the output, through a grader for each head."""
    for n, head in enumerate(heads):
        yield from (f"{port} -> grader{n}", f"grader{n}.revise -> {head}.feedback")
        port = f"grader{n}.pass"
    yield f"{port} -> output"


def forks(count):
    """In series, from `join0` to the last join."""
    return [edge for n in range(count) for edge in (f"join{n} -> switch{n}", *diamond(n))]


def diamond(n):
    return [f"{port} -> join{n + 1}" for port in (f"join{n}", f"switch{n}.hit", f"switch{n}.else")]


def mounts(depth):
    files = {"w0": graph("input -> output")}
    for n in range(1, depth):
        twice = {f"workflow{m}": {"uses": f"w{n - 1}", "overrides": {"output": {"text": str(m)}}} for m in (1, 2)}
        files[f"w{n}"] = graph("input -> workflow1 -> workflow2 -> output", **twice)
    return files


def hard_cases():
    """Each is a name, its workflows and lint's exit code."""
    agents = [f"agent{n}" for n in range(997)]
    half, third = agents[:499], agents[:250]
    looking_back = {name: {"prompt": f"{{{{ nodes.input }}}} {name}"} for name in agents}
    joins = [f"join{n}" for n in range(998)]
    dense = [f"{source} -> {target}" for n, source in enumerate(joins) for target in joins[n + 1 : n + 20]]
    titled = {name: {"title": f"{{{{ nodes.input }}}} {name}"} for name in joins}
    branches = {"branches": dict.fromkeys(agents, "")}
    cases = {
        "499 nested loops": graph(*chain("input", *half), *judged(half[-1], half[::-1])),
        "499 overlapping loops": graph(*chain("input", *half), *judged(half[-1], half)),
        "997 loops of one head": graph("input -> agent", *judged("agent", ["agent"] * 997)),
        "497 forks in a loop": graph("input -> agent -> join0", *forks(497), *judged("join497", ["agent"])),
        "248 forks in 250 loops": graph(*chain("input", *third, "join0"), *forks(248), *judged("join248", third[::-1])),
        "997 templates": graph(*chain("input", *agents, "output"), **looking_back),
        "998 templates, 19,000 edges": graph("input -> join0", *dense, "join997 -> output", **titled),
        "996 branches": graph(
            "input -> router",
            *(f"router.{name} -> {name} -> join" for name in agents[:996]),
            f"router.{agents[996]} -> join -> output",
            router=branches,
        ),
    }
    yield from ((name, {"w": text}, 0) for name, text in cases.items())
    yield "1,000 levels of two mounts", mounts(1000), 0
    unknown = json.loads(cases["997 templates"]) | {"edges": [f"agnet{n} -> output" for n in range(20_000)]}
    yield "20,000 misspelt nodes", {"w": json.dumps(unknown)}, 1


def oversized():
    yield "10 MB", "#" * 10**7
    yield "200,000 values", "x-a: [" + "1," * 200_000 + "]"
    yield "20,000 nodes", graph(*chain("input", *(f"map{n}" for n in range(20_000)), "output")).replace(", ", ",")
    yield "300,000 edges", "nodes: {}\nedges: [" + "a->" * 300_000 + "a]"


def figures(scratch):
    cpu_seconds(repo(scratch / "compiling", {"w": graph("input -> agent -> output")}, POLICY), 0)
    for name, files, code in hard_cases():
        yield name, cpu_seconds(repo(scratch / name, files, POLICY), code), 5
    for name, text in oversized():
        yield f"Refusing {name}", cpu_seconds(repo(scratch / name, {"w": text}), 1), 1


def main():
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        isolate(Path(scratch))
        for name, seconds, most in figures(Path(scratch)):
            print(f"{name:40} {seconds:5.2f} s, at most {most}{'   MISSED' * (seconds > most)}", flush=True)
            missed |= seconds > most
    sys.exit(missed)


if __name__ == "__main__":
    main()
