"""The language as a plain interpreter: one node at a time, on plain dicts, with none of the engine's analysis."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from runner.content.markdown import demote_headings, escape
from runner.content.values import shorten
from tests.support.dice import mark


class Failed(Exception):
    pass


class Edge(NamedTuple):
    source: str
    out: str
    target: str
    port: str


@dataclass(frozen=True)
class Token:
    value: object
    note: tuple | None = None
    """The feedback, and the nodes that it may still pass."""
    passed: bool = True
    """False after a grader that did not pass it."""
    task: tuple | None = None
    """The fan-out, the task's number and the task."""


@dataclass
class Result:
    outputs: dict = field(default_factory=dict)
    decisions: dict = field(default_factory=lambda: defaultdict(list))
    calls: Counter = field(default_factory=Counter)
    warned: set = field(default_factory=set)
    blamed: set = field(default_factory=set)
    """Branches race, so any of these may be the first to fail."""
    cut_short: set = field(default_factory=set)
    """Mounts that failed. How far their other branches got is a race too."""
    errors: set = field(default_factory=set)
    """The values that left by `error` ports."""
    status: str = "failed"
    answer: str | None = None


def interpret(files, dice):
    result = Result()
    try:
        answer = _Workflow(files, "w", dice, result, "", "").run(Token(mark("input")))
    except Failed as failure:
        result.blamed = failure.args[0]
    else:
        result.status = "empty" if answer is None else "degraded" if result.warned else "succeeded"
        result.answer = answer and _text(answer.value)
    return result


def _text(value):
    return value if isinstance(value, str) else json.dumps(value)


def _edge(written):
    source, target = (end.split(".") for end in written.split(" -> "))
    return Edge(*[*source, "out"][:2], *[*target, "in"][:2])


class _Workflow:
    def __init__(self, files, name, dice, result, key, path):
        self.files, self.dice, self.result, self.key, self.path = files, dice, result, key, path
        self.nodes, self.edges = files[name]["nodes"], list(map(_edge, files[name]["edges"]))
        self.loops = {edge: self.body(edge) for edge in self.edges if edge.port != "in"}
        self.held, self.reached = {}, {}
        self.visits, self.ran_this_lap = Counter(), set()
        self.state = defaultdict(dict)
        self.failures, self.skipped = set(), set()

    def reaching(self, names, edges):
        found = set(names)
        while more := {edge.source for edge in edges if edge.target in found} - found:
            found |= more
        return found

    def body(self, loop):
        return self.reaching([loop.source, loop.target], [edge for edge in self.edges if edge.target != loop.target])

    def run(self, token):
        self.visit(next(name for name, node in self.nodes.items() if node["type"] == "input"), {None: [token]})
        while self.held:
            name = next(edge.target for edge in self.held if self.is_ready(edge.target))
            self.visit(name, {e: self.held.pop(e) for e in self.edges if e.target == name and e in self.held})
        answer = next((self.reached[name] for name in self.nodes if name in self.reached), None)
        if self.failures or (self.skipped and not answer):
            raise Failed(self.failures or self.skipped)
        return answer

    def is_ready(self, name):
        if self.nodes[name]["type"] != "join":
            return True
        this_lap = [edge for edge in self.edges if name not in self.loops.get(edge, ())]
        return not (self.reaching([name], this_lap) - {name}) & {edge.target for edge in self.held}

    def visit(self, name, arrived):
        # These three are what the linter promises, whatever the engine does.
        assert name not in self.ran_this_lap, f"{name} ran twice in one lap"
        assert len(arrived) == 1 or self.nodes[name]["type"] == "join", f"two laps met at {name}"
        assert self.visits[name] < 10_000, f"{name} never stops"
        self.ran_this_lap.add(name)
        key = f"{self.key}{name}@{self.visits[name]}"
        self.visits[name] += 1
        if self.nodes[name]["type"] == "join":
            return self.send(name, *self.attempt(name, key, self.join, arrived))
        ((edge, tokens),) = arrived.items()
        behaviour = getattr(self, self.nodes[name]["type"])
        if edge and self.has_tasks(edge):
            done = [(t, self.attempt(name, f"{key}#{t.task[1]}", behaviour, t)) for t in tokens]
            for taken in ("out", "error"):
                self.send(name, taken, [replace(out[0], task=t.task) for t, (port, out) in done if port == taken])
            return None
        (token,) = tokens
        if edge and edge.port == "feedback":
            token = replace(self.state[name]["in"], note=token.note)
        elif edge and edge.port == "next":
            behaviour = self.step_ended
        else:
            self.state[name]["in"] = token
        self.send(name, *self.attempt(name, key, behaviour, token))

    def has_tasks(self, edge):
        return edge.out == "out" and self.nodes[edge.source]["type"] in ("map", "supervisor")

    def attempt(self, name, key, behaviour, token):
        try:
            port, out = behaviour(name, self.nodes[name], key, token)
        except Failed as failure:
            blamed = failure.args[0] if failure.args else {self.path + name}
            self.state[name].pop("count", None)
            if "on_error" not in self.nodes[name]:
                self.failures |= blamed
                return None, []
            self.warn(name)
            self.skipped.add(self.path + name)
            if self.nodes[name]["on_error"] == "skip":
                return None, []
            self.result.errors.add(error := mark("error", key))
            return "error", [replace(token, value=error, task=None)]
        if isinstance(out, Token):
            self.result.outputs[self.path + name] = out.value
        return port, [out] if isinstance(out, Token) else out

    def send(self, name, port, tokens):
        for edge in self.edges:
            if (edge.source, edge.out) == (name, port):
                dispatched = self.nodes[name]["type"] == "supervisor" and port == "out"
                mine = [t for t in tokens if not dispatched or t.task[3] == edge.target]
                if mine:
                    assert edge not in self.held, f"two laps met on {edge}"
                    self.held[edge] = [
                        t if not t.note or edge.target in t.note[1] else replace(t, note=None) for t in mine
                    ]
                    if edge in self.loops:
                        self.ran_this_lap -= set().union(*(b for e, b in self.loops.items() if e.target == edge.target))

    def warn(self, name):
        self.result.warned.add(self.path + name)

    def decide(self, name, *choices):
        self.result.decisions[self.path + name] += choices

    def call(self, name, key):
        """Whether a usable reply came."""
        if self.dice.refuses(key, "on_error" in self.nodes[name]):
            raise Failed
        invalid = 0 if self.nodes[name]["type"] == "agent" else self.dice.invalid_replies(key)
        self.result.calls[self.path + name] += min(2, invalid + 1)
        if invalid == 2 and "fallback" not in self.nodes[name]:
            raise Failed
        return invalid < 2

    def shown(self, name, token):
        """To a model that writes: its input, and after feedback its last reply and the note."""
        last = self.state[name].pop("reply", "")
        return _text(token.value) + (f" {token.note[0]} {'' if token.task else last}" if token.note else "")

    def input(self, name, node, key, token):
        return "out", token

    def output(self, name, node, key, token):
        self.reached[name] = token
        return None, token

    def agent(self, name, node, key, token):
        shown = self.shown(name, token)
        self.call(name, key)
        self.state[name]["reply"] = self.dice.text(key, shown)
        return "out", Token(self.state[name]["reply"], passed=token.passed)

    def router(self, name, node, key, token):
        if not (token.note and "branch" in self.state[name]):
            self.state[name].pop("branch", None)
            if self.call(name, key):
                self.state[name]["branch"] = self.dice.pick(key, node["branches"])
            else:
                self.state[name]["branch"] = node["fallback"]
                self.warn(name)
        self.decide(name, self.state[name]["branch"])
        return self.state[name]["branch"], token

    def switch(self, name, node, key, token):
        port = "else" if len(token.value) % int(node["cases"]["hit"].split()[-3]) else "hit"
        count = self.state[name].pop("count", 0) + 1
        heads = {edge.target for edge in self.returns(name) if edge.out == port}
        if heads and count == node["max_attempts"]:
            port, token = "exhausted", replace(token, passed=False)
        elif heads:
            self.state[name]["count"] = count
            is_the_draft = any(edge.source in heads for edge in self.edges if edge.target == name)
            passes = set().union(*(self.loops[edge] for edge in self.returns(name))) - {name}
            token = replace(token, note=("" if is_the_draft else shorten(token.value, 2000), passes))
        self.decide(name, port)
        return port, token

    def returns(self, name):
        return [edge for edge in self.loops if (edge.source, edge.port) == (name, "feedback")]

    def send_back(self, name, port, key, token, count):
        self.decide(name, port)
        if not self.returns(name):
            return port, replace(token, value=f"{_text(token.value)}\n\nNote: {mark(key)}")
        self.state[name]["count"] = count
        return port, replace(token, note=(mark(key), self.loops[self.returns(name)[0]] - {name}))

    def grader(self, name, node, key, token):
        self.call(name, key)
        count = self.state[name].pop("count", 0) + 1
        token = replace(token, passed=self.dice.accepts(key))
        if token.passed:
            self.decide(name, "pass")
            return "pass", token
        if count < node["max_attempts"] or not self.returns(name):
            return self.send_back(name, "revise", key, token, count)
        self.decide(name, "exhausted")
        if any((edge.source, edge.out) == (name, "exhausted") for edge in self.edges):
            return "exhausted", token
        if node["on_exhausted"] == "fail":
            raise Failed
        self.warn(name)
        return "pass", token

    def approval(self, name, node, key, token):
        count = self.state[name].pop("count", 0) + 1
        if self.dice.accepts(key):
            self.decide(name, "approved")
            return "approved", token
        if count < node["max_rounds"] or not self.returns(name):
            return self.send_back(name, "rejected", key, token, count)
        raise Failed

    def map(self, name, node, key, token):
        lines = [line.strip() for line in _text(token.value).splitlines() if line.strip()]
        if len(lines) > node["max_tasks"]:
            self.warn(name)
        self.result.outputs[self.path + name] = lines = lines[: node["max_tasks"]]
        return "out", [replace(token, value=line, task=(name, number, line)) for number, line in enumerate(lines)]

    def supervisor(self, name, node, key, token):
        shown = self.shown(name, token)
        self.call(name, key)
        workers = [edge.target for edge in self.edges if edge.source == name and edge.out == "out"]
        tasks = self.dice.plan(key, node["max_tasks"], shown)
        plan = [{"task": task, "worker": self.dice.pick(task, [*workers, None]) or workers[0]} for task in tasks]
        self.result.outputs[self.path + name], self.state[name]["reply"] = plan, _text(plan)
        self.decide(name, *(one["worker"] for one in plan))
        return "out", [
            Token(one["task"], passed=token.passed, task=(name, number, one["task"], one["worker"]))
            for number, one in enumerate(plan)
        ]

    def join(self, name, node, key, arrived):
        groups = {}
        for edge in (edge for edge in self.edges if edge.target == name):
            fan_out = next((e.source for e in self.edges if e.target == edge.source and self.has_tasks(e)), None)
            groups.setdefault(fan_out or edge, []).extend((edge.source, token) for token in arrived.get(edge, ()))
        order = [one for group in groups.values() for one in sorted(group, key=lambda one: one[1].task or ())]
        tokens = [token for _, token in order]
        sections = [f"# {node['title']}"] if "title" in node else []
        for source, token in order:
            heading = escape(token.task[2]) if token.task else source
            sections.append(f"### {heading}\n\n{demote_headings(_text(token.value), below=3)}")
        value = tokens[0].value if len(sections) == 1 else "\n\n".join(sections)
        note = next((token.note for ones in arrived.values() for token in ones if token.note), None)
        return "out", Token(value, note, all(token.passed for token in tokens))

    def planner(self, name, node, key, token):
        shown = self.shown(name, token)
        self.call(name, key)
        self.state[name] |= {"steps": self.dice.plan(key, node["max_steps"], shown), "results": [], "replans": 0}
        return self.next_step(name)

    def step_ended(self, name, node, key, token):
        state = self.state[name]
        state["results"].append(token)
        if self.ending(token) and state["replans"] < node["max_replans"]:
            state["replans"] += 1
            self.call(name, key)
            taken = len(state["results"])
            state["steps"][taken:] = self.dice.plan(key, node["max_steps"] + state["replans"] - taken, "")
            self.decide(name, "replan")
        return self.next_step(name)

    def ending(self, token):
        return " (failed)" if token.value in self.result.errors else "" if token.passed else " (did not pass)"

    def next_step(self, name):
        steps, results = self.state[name]["steps"], self.state[name]["results"]
        pairs = list(zip(steps, results, strict=False))
        self.decide(name, port := "done" if len(results) == len(steps) else "step")
        if port == "done":
            parts = [
                f"### {step}{self.ending(end)}\n\n{demote_headings(_text(end.value), below=3)}" for step, end in pairs
            ]
        else:
            parts = [f"Do step {len(results) + 1} of {len(steps)}, and only that: {steps[len(results)]}"]
            parts.append(f"The goal: {_text(self.state[name]['in'].value)}")
            found = [f"{number}. {step}\n{_text(end.value)}" for number, (step, end) in enumerate(pairs, 1)]
            parts += ["\n".join(["What the earlier steps found:", *found])] if found else []
        return port, Token("\n\n".join(parts))

    def workflow(self, name, node, key, token):
        child = _Workflow(self.files, node["uses"], self.dice, self.result, f"{key}/", f"{self.path}{name}/")
        try:
            answer = child.run(Token(_text(token.value), token.note and (token.note[0], child.nodes), token.passed))
        except Failed:
            self.result.cut_short.add(child.path)
            raise
        return ("out", Token(answer.value, passed=answer.passed)) if answer else (None, [])
