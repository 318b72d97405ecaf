"""Random graphs with random templates are linted without the rule `type` and run, to see whether it was right."""

import json
import random
from collections import Counter

import pytest

from runner.language.repo import Repo
from runner.lint.linter import Linter
from runner.lint.rules import types
from tests.support.flows import node

KEYS = ["a", "b", "title", "items"]
ITEM = {"id": "1", "title": "Tea", "url": None, "source": "s", "published": None, "text": "Up."}
USES = [
    "{{ X }}",
    "{{ X }}",
    "It is {{ X }}.",
    "{{ X | default(1) }}",
    "{% if X is defined %}{{ X }}{% endif %}",
    "{% for one in X %}{{ one.a }}{% endfor %}",
    "{{ {'a': X} }}",
    "{{ [X] }}",
    "{{ X if false else 2 }}",
    "{{ X.get('b') }}",
    "{{ (X | first).a }}",
]


def typed_value(rng, depth=2):
    """A schema, and a value that fits it. No list is empty, since a loop over one would hide any mistake."""
    kind = rng.choice(["object", "object", "array", "item", "text"] if depth else ["text", "enum", "number"])
    if kind == "object":
        parts = {key: typed_value(rng, depth - 1) for key in rng.sample(KEYS, 2)}
        schema = {"type": "object", "properties": {key: part[0] for key, part in parts.items()}}
        value = {key: part[1] for key, part in parts.items()}
        if rng.random() < 0.7:
            return schema | {"additionalProperties": False}, value
        return schema, dict.fromkeys(KEYS, "x") | value
    if kind == "array":
        schema, value = typed_value(rng, depth - 1)
        return {"type": "array", "items": schema}, [value] * rng.randint(1, 2)
    return {
        "item": ({"type": "array", "items": {"type": "object"}}, [ITEM | {"a": 1}]),
        "text": ({"type": "string"}, "one\ntwo"),
        "enum": ({"enum": ["x", "y"]}, "x"),
        "number": ({"type": "integer"}, 3),
    }[kind]


def template(rng, owner="value"):
    steps = [*(f".{key}" for key in KEYS), "[0]", "[0].result"]
    return rng.choice(USES).replace("X", owner + "".join(rng.choices(steps, k=rng.choice([0, 1, 1, 1, 2]))))


def graph(rng):
    schema, value = typed_value(rng)
    nodes = {"q": node("input"), "first": node("agent", output_schema=schema)}
    replies, edges, last = {"first": json.dumps(value)}, ["q -> first"], "first"
    child = {"inputs": {"text": rng.choice([{}, {"type": "string"}])}, "edges": ["q -> out"]}
    child["nodes"] = {
        "q": node("input"),
        "out": node("output", text=template(rng) if rng.random() < 0.3 else "{{ value }}"),
    }
    for name in (f"n{number}" for number in range(rng.randint(0, 2))):
        kind = rng.choice(["join", "guard", "switch", "map", "memory", "workflow"])
        edges.append(f"{last} -> {name}")
        nodes[name], last = node(kind), name
        if kind == "guard":
            nodes[name]["rules"], last = {"email": "redact"}, f"{name}.allowed"
        elif kind == "workflow":
            nodes[name]["uses"] = "child"
        elif kind in ("switch", "map"):
            nodes[last := f"{name}j"] = node("join")
            if kind == "switch":
                nodes[name]["cases"] = {"hit": "value is mapping" if rng.random() < 0.3 else "value"}
                edges += [f"{name}.hit -> {last}", f"{name}.else -> {last}"]
            else:
                schema, value = typed_value(rng, 1)
                nodes[f"{name}w"], replies[f"{name}w"] = node("agent", output_schema=schema), [json.dumps(value)] * 60
                edges.append(f"{name} -> {name}w -> {last}")
    nodes["out"] = node("output", text=template(rng, rng.choice(["value", "value", "value", "nodes.first"])))
    mounted = {"child": child} if any(one["type"] == "workflow" for one in nodes.values()) else {}
    return {"w": {"nodes": nodes, "edges": [*edges, f"{last} -> out"]}, **mounted}, replies


@pytest.mark.long
def test_a_graph_that_runs_correctly_has_no_type_error(project, monkeypatch):
    check, counts = types.check, Counter()
    for seed in range(400):
        files, replies = graph(random.Random(seed))
        (project.root / "workflows/child.yaml").unlink(missing_ok=True)
        for name, workflow in files.items():
            project.workflow(workflow, name)
        monkeypatch.setattr(types, "check", check)
        errors = [one for one in Linter(Repo(project.root)).check_all() if one.severity == "error"]
        assert {one.rule for one in errors} <= {"type"}, seed
        counts[bool(errors)] += 1
        # A map over a number is refused although it would make one task.
        if any("needs a list" not in one.message for one in errors):
            monkeypatch.setattr(types, "check", lambda *_: ())
            assert project.run(replies=replies, code=1)["error"]["kind"] == "template", (seed, errors)
    assert min(counts[True], counts[False]) > 60
