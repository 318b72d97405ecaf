"""Worst cases and budgets against a provider's own bill. GRAPH_SEEDS=0:300 tries more random workflows."""

import json
import math
import os
import random
import re
from collections import Counter
from datetime import timedelta
from unittest.mock import ANY

import pytest
from pytest import approx

from runner.lint.linter import Linter
from runner.runs.batches.tending import tend_due
from tests.lint.samples import one_agent, wired
from tests.support import graphs
from tests.support.billing import BILLED_FAULTS, FREE_FAULTS, SCRIPTS, alias, serve_billing
from tests.support.models import Answer

on_sqlite = pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)


@pytest.fixture
def provider(rig):
    with serve_billing() as server:
        server.batches.now = lambda: rig.moment
        yield server


def settle(rig, models, **schedule):
    """Deploys, and gives the schedule's plan."""
    rig.project.write("cronograph.yaml", {"timezone": "UTC", "models": models})
    rig.schedule(every="1d", **schedule)
    rig.deploy()
    return rig.project.cli("plan --base HEAD --json")["schedules"]["s"]


def next_run(rig, provider, in_time=lambda: True):
    """The record of the next slot's run. Approvals are turned down, and every batch is answered, if too late."""

    def finish_batches():
        for batch in provider.batches.batches:
            if not batch.ended:
                provider.batches.finish(batch)
        tend_due(rig.state, every_one=True)

    rig.reach(f"{rig.moment + timedelta(days=1):%Y-%m-%d}T00:00")
    while (run := rig.runs()[-1])["status"] in ("waiting", "queued"):
        if run["status"] == "waiting":
            rig.project.cli("reject --note Again.", run["id"], code=ANY)
        elif in_time():
            finish_batches()
        else:
            rig.moment += timedelta(hours=3)
        rig.work()
    finish_batches()
    return rig.project.cli("runs show --json", run["id"])


def test_a_run_in_which_all_goes_wrong_comes_close_to_its_worst_case(rig, provider):
    fields = {"prompt": SCRIPTS["densest"] * 3000, "max_input_tokens": 2000, "max_tokens": 10}
    rig.project.workflow(one_agent(**fields, retries={"count": 1, "delay": "0s"}))
    models = {"default": alias("cheap", fallback=["spare"]), "spare": alias("spare", "anthropic")}
    plan = settle(rig, models, inputs={"text": "Go."}, retries={"count": 2, "delay": "0s"})
    provider.fault = lambda request: "lost"
    assert next_run(rig, provider)["attempt"] == 3
    assert len(provider.bill) == 3 * 2 * 2
    assert plan["worst_usd"] == approx(sum(provider.bill), rel=0.01)
    assert plan["max_usd"] < sum(provider.bill) <= plan["worst_usd"]


@on_sqlite
def test_a_batch_that_answers_too_late_is_in_the_worst_case(rig, provider):
    rig.project.workflow(one_agent(prompt=SCRIPTS["densest"] * 3000, max_input_tokens=2000, retries=0))
    plan = settle(rig, {"default": alias("cheap", batch=True)}, inputs={"text": "Go."}, deliver_by="3h")
    next_run(rig, provider, in_time=lambda: False)
    assert len(provider.bill) == 2
    assert 0.99 * plan["worst_usd"] < sum(provider.bill) <= plan["worst_usd"]


@on_sqlite
def test_waiting_for_another_batch_gives_a_failed_item_no_more_tries(rig, provider):
    story = "The council approved a new ferry timetable on Tuesday. " * 5
    items = [{"title": title, "url": f"https://example.com/{title}", "text": story} for title in ("failing", "revised")]
    rig.project.write("workflows/code.py", f"def f(value):\n    return {items!r}\n")
    summarise = {"retries": {"count": 1, "delay": "0s"}}
    rig.project.workflow(wired("input -> python -> summarise -> output", summarise=summarise))
    settle(rig, {"default": alias("cheap", batch=True)}, inputs={"text": "Go."}, deliver_by="3h")
    tries = []
    provider.fault = lambda request: (tries.append(1) or "lost") if "failing" in str(request) else None
    provider.answer = lambda request: "A timetable was approved." if len(request["messages"]) > 2 else "It costs 99."
    record = next_run(rig, provider)
    assert "A timetable was approved." in record["answer"]
    assert len(tries) == 1 + 2  # in the batch, and live


@on_sqlite
@pytest.mark.parametrize(("words", "budget"), [(5000, 0.055), (6330, None)])
def test_writing_a_prompt_cache_stays_within_the_worst_case_and_the_budget(rig, provider, words, budget):
    agent = {"instructions": "word " * words, "max_input_tokens": 8000, "max_tokens": 10}
    agent |= {"retries": {"count": 2 if budget else 0, "delay": "0s"}}
    rig.project.workflow(wired("input -> map -> agent -> join -> output", agent=agent, map={"max_tasks": 3}))
    fields = {"inputs": {"text": "a\nb\nc"}} | ({"budget": budget} if budget else {})
    plan = settle(rig, {"default": "anthropic:claude-haiku-4-5"}, **fields)
    systems = []
    provider.fault = lambda request: systems.append(request["system"]) or ("lost" if budget else None)
    next_run(rig, provider)
    assert ("cache_control" in str(systems)) == bool(budget)
    assert 0 < sum(provider.bill) <= plan["worst_usd"] <= (budget or math.inf)


def random_workflow(rng, root):
    """Written to the repo. Gives the nodes that call a model, by a word in their system message."""
    while True:
        files, asking = rng.choice([graphs.drawable, graphs.mutated, graphs.tangled])(rng.randrange(10**9)), {}
        for file, name, node in [(f, *pair) for f in files.values() for pair in f["nodes"].items()]:
            if node["type"] not in ("agent", "grader", "router", "planner", "supervisor"):
                continue
            workers = [edge.split(" -> ")[1] for edge in file["edges"] if edge.startswith(f"{name}.out ")]
            asking[word := f"asker{len(asking)}x"] = node | {"workers": workers}
            node["criteria" if node["type"] == "grader" else "instructions"] = word
            node |= {"max_input_tokens": rng.choice([400, 900]), "max_tokens": rng.choice([5, 50])}
            node |= {"retries": {"count": rng.choice([0, 1, 2]), "delay": "0s"}}
            node |= {
                "model": rng.choice(["default", "backed", "dear", "backed"]),
                "reasoning": rng.choice(["off", "high"]),
            }
            if node["type"] == "agent" and rng.random() < 0.2:
                file["tools"] = {"t": {"type": "workflows"}}
                node |= {"tools": ["t"], "max_turns": 2, "max_input_tokens": 1500}
        repo = graphs.write(files, root)
        if not graphs.errors(repo) and 0 < Linter(repo).ceilings.of(repo.workflow("w")).calls <= 12:
            return files, asking


def answer(rng, asking, text, request):
    node = asking[re.search(r"asker\d+x", json.dumps(request))[0]]
    if node["type"] == "agent":
        if request.get("tools") and len(request["messages"]) < 3:
            return Answer(tool=request["tools"][0].get("function", request["tools"][0])["name"])
        return "\n".join([text] * rng.choice([1, 1, 2]))
    if rng.random() < 0.3:
        return text
    tasks = [{"task": text, "worker": rng.choice(node["workers"])} for _ in range(node.get("max_tasks", 0))]
    replies = {
        "router": {"branch": rng.choice(["left", "right"])},
        "grader": {"verdict": rng.choice(["pass", "revise", "revise"]), "feedback": text[:900]},
        "planner": {"steps": [text] * node.get("max_steps", 0)},
        "supervisor": {"tasks": tasks},
    }
    return json.dumps(replies[node["type"]])


@pytest.mark.long
@on_sqlite
def test_no_bill_exceeds_the_worst_case_or_the_budget(rig, provider):
    seen = Counter()
    for seed in range(*map(int, os.environ.get("GRAPH_SEEDS", "0:30").split(":"))):
        rng = random.Random(seed)
        models = {name: alias(name, rng.choice(["openai", "anthropic"])) for name in ("dear", "spare")}
        first = alias("cheap", rng.choice(["openai", "anthropic"]), batch=True)
        models |= {"default": first, "backed": {"model": "default", "fallback": ["dear", "spare"]}}
        rig.project.write("cronograph.yaml", {"models": models})
        files, asking = random_workflow(rng, rig.project.root)
        text = SCRIPTS[rng.choice(sorted(SCRIPTS))] * 900
        budget = rng.uniform(0.005, 0.08) if seed % 2 else None
        fields = {"inputs": {"text": text[:6000]}, "retries": {"count": rng.choice([0, 1, 2]), "delay": "0s"}}
        fields |= {"deliver_by": "3h"} if rng.random() < 0.4 else {}
        plan = settle(rig, models, **fields, **({"budget": budget} if budget else {}))

        faults = [*BILLED_FAULTS, *BILLED_FAULTS, *FREE_FAULTS, *[None] * rng.choice([3, 15, 60])]
        provider.bill.clear()
        provider.fault = lambda request, rng=rng, faults=faults: rng.choice(faults)
        provider.answer = lambda request, given=(rng, asking, text[:6000]): answer(*given, request)
        record = next_run(rig, provider, lambda rng=rng: rng.random() < 0.6)

        billed, about = sum(provider.bill), f"seed {seed}\n" + "\n".join(map(graphs.as_yaml, files.values()))
        assert billed <= plan["worst_usd"], about
        assert billed <= (budget or math.inf), about
        kind = record["error"] and record["error"]["kind"]
        assert kind != "internal", record["error"]
        seen.update(
            over_the_ceiling=billed > plan["max_usd"],
            stopped_by_a_budget=kind == "budget" and billed > 0,
            batched=any(call["batched"] for call in record["calls"]),
            counted=bool(provider.counted),
            answered=record["answer"] is not None,
            tried_again=record["attempt"] > 1,
            unanswered=record["unanswered_calls"] > 0,
            fell_back=any(call["model"].endswith("spare") for call in record["calls"]),
        )
    assert all(seen.values()), f"the dice are too kind: {seen}"
