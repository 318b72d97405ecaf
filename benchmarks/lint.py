"""Lint's CPU time against check-jsonschema's, and on the hardest files within the limits: `python benchmarks/lint.py`.

check-jsonschema checks only the shape, against our own workflow schema. It is installed into an environment of its
own in the cache folder. Both programs start with their caches filled and take turns, and each figure is the median.
Exits 1 if a target is missed.
"""

import functools
import itertools
import json
import math
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parents[1]
LINT = [Path(sys.executable).with_name("cronograph"), "lint"]
POLICY = {"models": {"default": "anthropic:claude-haiku-4-5"}, "policy": {"budget": {"run": 1e9}}}
GENERATED = """\
description: Workflow {n}.
inputs:
  text: {{type: string, default: ""}}
nodes:
  request: {{type: input}}
  route: {{type: router, branches: {{short: A quick question., long: Anything else.}}}}
  reply: {{type: agent, instructions: Answer question {n} in a sentence., max_tokens: 200}}
  draft: {{type: agent, prompt: "Write report {n} on {{{{ value }}}} for {{{{ run.date }}}}."}}
  review: {{type: grader, criteria: Every claim has a source., checks: {{max_words: {n}1}}}}
  both: {{type: join}}
  answer: {{type: output}}
edges:
  - request -> route
  - route.short -> reply -> both
  - route.long -> draft -> review
  - review.revise -> draft.feedback
  - review.pass -> both -> answer
"""
FIELDS = {"grader": {"criteria": "Good."}, "switch": {"cases": {"hit": "value"}}}


def peer():
    folder = platformdirs.user_cache_path("cronograph") / "check-jsonschema"
    if not (program := folder / "bin/check-jsonschema").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "check-jsonschema"], check=True)
    return [program, "--schemafile", ROOT / "schemas/workflow.json"]


def measure(scratch, *commands, rounds=1, code=0, give_up=600):
    """CPU seconds and peak MB of each command, which is a folder and the arguments to run in it."""
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    limit = functools.partial(resource.setrlimit, resource.RLIMIT_CPU, (give_up, give_up))
    samples = [[] for _ in commands]
    for _, (place, (folder, arguments)) in itertools.product(range(rounds), enumerate(commands)):
        with (scratch / "log").open("w") as log:
            process = subprocess.Popen(arguments, cwd=folder, env=environment, stdout=log, stderr=log, preexec_fn=limit)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode < 0:
            return [(math.inf, math.inf)] * len(commands)
        if process.returncode != code:
            sys.exit(f"{arguments[0]} exited {process.returncode}:\n{(scratch / 'log').read_text()[:2000]}")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        samples[place].append((usage.ru_utime + usage.ru_stime, megabytes))
    return [tuple(map(statistics.median, zip(*sample, strict=True))) for sample in samples]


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
    """Each is a name, the value, and the most that it may be."""
    schema = peer()
    pair = (ROOT, LINT), (ROOT, [*schema, "workflows/morning-brief/workflow.yaml"])
    measure(scratch, *pair, (repo(scratch / "priced", {"w": GENERATED.format(n=1)}, POLICY), LINT))  # compiles
    (ours, _), (theirs, _) = measure(scratch, *pair, rounds=15)
    yield f"This repo, {ours:.3f} s, over one workflow's {theirs:.3f} s", ours / theirs, 0.8
    first = ["sh", "-c", 'XDG_CACHE_HOME=$(mktemp -d "$0/cache.XXXXXX") exec "$@"', scratch, *LINT]
    (ours, _), (theirs, _) = measure(scratch, (ROOT, first), pair[1], rounds=5)
    yield f"The same with no prices cached, {ours:.3f} s", ours / theirs, math.inf
    small, large = (
        repo(scratch / str(count), {f"w{n}": GENERATED.format(n=n) for n in range(1, count + 1)})
        for count in (1000, 10_000)
    )
    files = sorted((small / "workflows").iterdir())
    (ours, megabytes), (theirs, _), (longer, _) = measure(
        scratch, (small, LINT), (small, [*schema, *files]), (large, LINT), rounds=5
    )
    yield f"1,000 workflows, {ours:.2f} s, over their {theirs:.2f} s", ours / theirs, 0.25
    yield "1,000 workflows, MB", megabytes, 150
    yield f"10,000 workflows, {longer:.1f} s, over 1,000", longer / ours, 12
    yield from limits(scratch)


def limits(scratch):
    for name, files, code in hard_cases():
        settings = POLICY | {"policy": {"budget": {"run": 1e308}}}
        yield (
            f"{name}, s",
            measure(scratch, (repo(scratch / name, files, settings), LINT), code=code, give_up=15)[0][0],
            5,
        )
    for name, text in oversized():
        yield f"Refusing {name}, s", measure(scratch, (repo(scratch / name, {"w": text}), LINT), code=1)[0][0], 1


def main():
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        for name, value, most in figures(Path(scratch)):
            target = f"   at most {most}" if most < math.inf else ""
            print(f"{name:60} {value:7.2f}{target}{'   MISSED' * (value > most)}", flush=True)
            missed |= value > most
    sys.exit(missed)


if __name__ == "__main__":
    main()
