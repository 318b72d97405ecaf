"""Seeded random workflows. Each generator gives a name to a plain dict for every file, and `w` is the one to run.

`drawable` builds only what must lint clean. `mutated` and `tangled` build anything, for the linter to sort.
`tests.support.dice.play` runs one.
"""

import itertools
import json
import random

from runner.language.repo import Repo
from runner.lint.linter import Linter

_OUT_PORTS = {
    "router": ["left", "right"],
    "switch": ["hit", "else"],
    "grader": ["pass", "revise", "exhausted"],
    "approval": ["approved", "rejected"],
    "planner": ["step", "done"],
    "output": [],
}
_LOOP_PORTS = {"agent": "feedback", "router": "feedback", "supervisor": "feedback", "planner": "next"}


def drawable(seed):
    files = {}
    _Builder(random.Random(seed), files, "w", mounts=2).whole(depth=3)
    return files


def mutated(seed):
    """A drawable workflow with a few edges added, moved or removed."""
    rng, files = random.Random(f"mutated {seed}"), {}
    _Builder(rng, files, "w", mounts=1).whole(depth=2)
    nodes, edges = files["w"]["nodes"], files["w"]["edges"]
    for _ in range(rng.choice([1, 1, 2])):
        place = rng.randrange(len(edges))
        source, target = edges[place].split(" -> ")
        match rng.choice(["add", "add", "source", "source", "target", "target", "swap", "remove"]):
            case "add":
                source = rng.choice(_sources(nodes))
                edges.append(f"{source} -> {_many(rng, nodes, source)}")
            case "source":
                edges[place] = f"{rng.choice(_sources(nodes))} -> {target}"
            case "target":
                edges[place] = f"{source} -> {_many(rng, nodes, source)}"
            case "swap":
                other = rng.randrange(len(edges))
                other_source, other_target = edges[other].split(" -> ")
                edges[place], edges[other] = f"{source} -> {other_target}", f"{other_source} -> {target}"
            case "remove":
                del edges[place]
    _end_loose_ports(nodes, edges)
    return files


def tangled(seed):
    """A few nodes wired at random, with every port that needs an edge given one."""
    rng, files = random.Random(f"tangled {seed}"), {}
    build = _Builder(rng, files, "w", mounts=0)
    build.add("input")
    nodes, edges = build.nodes, build.edges
    kinds = ["agent", "agent", "agent", "join", "join", "grader", "grader", "approval", "router", "switch", "planner"]
    for kind in rng.choices(kinds, k=rng.randint(3, 9)):
        earlier = _sources(nodes)
        loose = [port for port in earlier if not any(edge.startswith(f"{port} ") for edge in edges)]
        feeds = {
            rng.choice(loose if loose and rng.random() < 0.8 else earlier) for _ in range(1 + 2 * (kind == "join"))
        }
        fields = {"on_error": "route"} if rng.random() < 0.1 else {}
        name = build.add(kind, **fields, **({"max_attempts": 2} if kind == "switch" and rng.random() < 0.6 else {}))
        edges += [f"{port} -> {name}" for port in sorted(feeds)]
        heads = [head for head, node in nodes.items() if _LOOP_PORTS.get(node["type"]) == "feedback"]
        if (kind == "approval" or "max_attempts" in nodes[name]) and heads and rng.random() < 0.8:
            edges.append(f"{name}.{_OUT_PORTS[kind][1]} -> {rng.choice(heads)}.feedback")
    for name in [name for name, node in nodes.items() if node["type"] == "planner"]:
        later = _sources(dict(itertools.dropwhile(lambda pair, name=name: pair[0] != name, nodes.items())))
        edges += [f"{port} -> {name}.next" for port in rng.sample(later, rng.choice([1, 1, 2]))]
    _end_loose_ports(nodes, edges)
    return files


def write(files, root):
    """A repo of just these workflows, with each node and each edge on a line of its own."""
    folder = root / "workflows"
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        old.unlink()
    for name, workflow in files.items():
        (folder / f"{name}.yaml").write_text(as_yaml(workflow))
    return Repo(root)


def as_yaml(workflow):
    lines = [f"{key}: {json.dumps(value)}" for key, value in workflow.items() if key not in ("nodes", "edges")]
    lines += ["nodes:", *(f"  {name}: {json.dumps(node)}" for name, node in workflow["nodes"].items())]
    return "\n".join([*lines, "edges:", *(f"  - {edge}" for edge in workflow["edges"]), ""])


def errors(repo):
    return [finding for finding in Linter(repo).check_all() if finding.severity == "error"]


def _sources(nodes):
    return [f"{name}.{port}" for name, node in nodes.items() for port in _ports(node)]


def _ports(node):
    yield from _OUT_PORTS.get(node["type"], ["out"])
    if node["type"] == "switch" and "max_attempts" in node:
        yield "exhausted"
    if node.get("on_error") == "route":
        yield "error"


def _many(rng, nodes, source):
    """Mostly a port that can take one more edge from there."""
    sends_back = source.endswith((".revise", ".rejected", ".hit", ".else"))
    ports = [name for name, node in nodes.items() if node["type"] == "join"]
    for name, node in nodes.items():
        if (port := _LOOP_PORTS.get(node["type"])) and (sends_back or port == "next"):
            ports.append(f"{name}.{port}")
    return rng.choice(ports if ports and rng.random() < 0.9 else list(nodes))


def _end_loose_ports(nodes, edges):
    wired = {edge.split(" -> ")[0] for edge in edges}
    for port in _sources(nodes):
        if port not in wired and not (port.startswith("grader") and port.endswith(".exhausted")):
            nodes[name := f"end{len(nodes)}"] = {"type": "output"}
            edges.append(f"{port} -> {name}")


class _Builder:
    """Each block takes the port that feeds it, and gives the port that it leaves by."""

    def __init__(self, rng, files, name, mounts):
        self.rng, self.files, self.mounts = rng, files, mounts
        self.nodes, self.edges = {}, []
        self.may_exit = True
        """False between a fork and its join, where a loop around them must not be left."""
        files[name] = {"nodes": self.nodes, "edges": self.edges}

    def whole(self, depth):
        last = self.series(f"{self.add('input')}.out", depth)
        self.add("output", last)
        self.rng.shuffle(self.edges)

    def add(self, kind, *feeds, **fields):
        rng, name = self.rng, f"{kind}{len(self.nodes)}"
        limit = rng.choice([1, 2, 2, 3])
        usual = {
            "router": {"branches": {"left": "", "right": ""}} | ({"fallback": "left"} if limit > 1 else {}),
            "switch": {"cases": {"hit": f"value | length % {limit + 1} == 0"}},
            "grader": {"criteria": "Good.", "max_attempts": limit, "on_exhausted": rng.choice(["ship"] * 9 + ["fail"])},
            "approval": {"max_rounds": limit + 1},
            "planner": {"max_steps": limit, "max_replans": rng.choice([0, 0, 1, 2])},
            "supervisor": {"max_tasks": limit},
            "map": {"max_tasks": limit},
            "join": {"title": "All"} if limit == 1 else {},
        }.get(kind, {})
        if kind in ("agent", "grader", "workflow") and rng.random() < 0.15:
            usual["on_error"] = "skip"
        self.nodes[name] = {"type": kind, **usual, **fields}
        self.edges += [f"{port} -> {name}" for port in feeds]
        return name

    def series(self, port, depth):
        for _ in range(self.rng.choice([1, 1, 2])):
            blocks = [self.step, self.fork, self.branch, self.loop, self.loop, self.plan, self.fan_out, self.gate]
            port = self.rng.choice([*blocks, self.risky] if depth > 0 else [self.step])(port, depth - 1)
        return port

    def maybe(self, port, depth):
        return self.series(port, depth) if self.rng.random() < 0.6 else port

    def step(self, port, depth=0):
        if not self.mounts or self.rng.random() > 0.1:
            return f"{self.add('agent', port)}.out"
        child = f"child{len(self.files)}"
        _Builder(self.rng, self.files, child, self.mounts - 1).whole(depth=1)
        return f"{self.add('workflow', port, uses=child)}.out"

    def routes(self, name):
        """Gives the node an error port, and returns that."""
        self.nodes[name]["on_error"] = "route"
        return f"{name}.error"

    def rescued(self, name, port):
        """Sometimes an agent takes over when the node fails. `port` is where its block would have ended."""
        return self.either(port, self.step(self.routes(name)), 0) if self.rng.random() < 0.15 else port

    def risky(self, port, depth):
        name = self.step(port).removesuffix(".out")
        return self.either(self.maybe(f"{name}.out", depth), self.step(self.routes(name)), depth)

    def meet(self, ports):
        """At one join, or at several in series."""
        while len(ports) > 2 and self.rng.random() < 0.5:
            ports = [self.maybe(f"{self.add('join', *ports[:2])}.out", 0), *ports[2:]]
        return f"{self.add('join', *ports)}.out"

    def fork(self, port, depth):
        before, self.may_exit = self.may_exit, False
        others = [self.series(port, depth) for _ in range(self.rng.choice([1, 1, 2]))]
        met = self.meet([self.maybe(port, depth), *others])
        self.may_exit = before
        return met

    def either(self, going_on, other, depth):
        """Two exclusive ports: the second ends the run early, or meets the first again."""
        if self.may_exit and self.rng.random() < 0.3:
            self.add("output", self.maybe(other, 0))
            return going_on
        return self.meet([going_on, self.maybe(other, depth)])

    def branch(self, port, depth):
        name = self.add(kind := self.rng.choice(["router", "switch"]), port)
        return self.rescued(name, self.sides(name, _OUT_PORTS[kind], depth))

    def sides(self, name, ports, depth):
        return self.either(self.maybe(f"{name}.{ports[0]}", depth), f"{name}.{ports[1]}", depth)

    def gate(self, port, depth):
        """Feedback wired forward."""
        name = self.add(kind := self.rng.choice(["grader", "approval"]), port)
        return self.sides(name, _OUT_PORTS[kind], depth)

    def tasks(self, name):
        count = 1 if self.nodes[name]["type"] == "map" else self.rng.choice([1, 2])
        results = [self.step(f"{name}.out") for _ in range(count)]
        return results + [self.routes(port.removesuffix(".out")) for port in results if self.rng.random() < 0.2]

    def fan_out(self, port, depth):
        results = self.tasks(name := self.add(self.rng.choice(["map", "supervisor"]), port))
        if results[-1].endswith(".error") and self.rng.random() < 0.5:  # errors have a join of their own
            errors = self.step(f"{self.add('join', results.pop())}.out")
            return self.meet([self.step(f"{self.add('join', *results)}.out"), errors])
        if self.rng.random() < 0.3:
            return f"{self.add('join', *results, port)}.out"
        return self.rescued(name, f"{self.add('join', *results)}.out")

    def head(self, port, depth):
        """A node that takes feedback, and the port that its block leaves by."""
        name = self.add(kind := self.rng.choice(["agent", "agent", "router", "supervisor"]), port)
        if kind == "router":
            return name, self.sides(name, _OUT_PORTS[kind], depth)
        return name, f"{name}.out" if kind == "agent" else f"{self.add('join', *self.tasks(name))}.out"

    def loop(self, port, depth):
        """With two heads or two judges, the loops nest or overlap."""
        heads = []
        for _ in range(self.rng.choice([1, 1, 2])):
            head, port = self.head(port, depth)
            heads.append(head)
            port = self.rescued(head, port)
        port = self.maybe(port, depth)
        for _ in range(self.rng.choice([1, 1, 2])):
            if self.rng.random() < 0.3:
                port = self.switch_back(port, heads)
                continue
            name = self.add(kind := self.rng.choice(["grader", "grader", "grader", "approval"]), port)
            self.edges.append(f"{name}.{_OUT_PORTS[kind][1]} -> {self.rng.choice(heads)}.feedback")
            port = f"{name}.{_OUT_PORTS[kind][0]}"
            if kind == "grader" and self.rng.random() < 0.3:
                port = self.either(port, f"{name}.exhausted", 0)
            port = self.rescued(name, port)
        return port

    def switch_back(self, port, heads):
        name = self.add("switch", port, max_attempts=self.rng.choice([1, 2, 3]))
        back, other = self.rng.sample(_OUT_PORTS["switch"], 2)
        self.edges.append(f"{name}.{back} -> {self.rng.choice(heads)}.feedback")
        if self.rng.random() < 0.8:
            return self.either(f"{name}.{other}", f"{name}.exhausted", 0)
        self.edges.append(f"{name}.{other} -> {self.rng.choice(heads)}.feedback")
        return f"{name}.exhausted"

    def plan(self, port, depth):
        name = self.add("planner", port)
        last = self.series(f"{name}.step", depth)
        if self.rng.random() < 0.3:
            last = self.step(last)
            self.edges.append(f"{self.routes(last.removesuffix('.out'))} -> {name}.next")
        self.edges.append(f"{last} -> {name}.next")
        return self.rescued(name, f"{name}.done")
