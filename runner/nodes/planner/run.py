from dataclasses import replace
from typing import Any

from runner.content.markdown import demote_headings, escape
from runner.content.values import as_text
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.kinds.fields import WORDS, Schema
from runner.models.gateway import call_model
from runner.models.prompts import for_model, render_for_model, revision, system_message, user_message
from runner.models.structured import SOME_TEXT, ask_for
from runner.nodes.planner.spec import Planner
from runner.records.steps import Outcome


def run(node: Planner, visit: Visit) -> Outcome:
    if visit.arrivals[0].edge.target_port == "in":
        progress: dict[str, Any] = {"goal": for_model(visit, visit.value), "results": [], "summary": ""}
        planned = [(step, "pending") for step in _plan(node, visit, progress["goal"])]
    else:
        assert visit.previous
        progress, planned = dict(visit.previous.kept), list(visit.previous.planned)
        current = len(progress["results"])
        forced = visit.verdict and visit.verdict["verdict"] != "pass"
        planned[current] = (planned[current][0], "exhausted" if forced else "done")
        progress["results"] = [*progress["results"], as_text(visit.value)]
    steps, results = [step for step, _ in planned], progress["results"]
    # An empty note and verdict keep this step's from being taken for the next one's.
    outcome = Outcome(planned=planned, kept=progress, note="", verdict={})
    if len(results) == len(steps):
        return replace(outcome, port="done", value=_report(planned, results), decisions=["done"])
    planned[len(results)] = (steps[len(results)], "running")
    parts = [
        f"Do step {len(results) + 1} of {len(steps)}, and only that: {steps[len(results)]}",
        f"The goal: {progress['goal']}",
    ]
    if results:
        progress["summary"] = _earlier(node, visit, steps, results, progress["summary"])
        parts.append(f"What the earlier steps found:\n{progress['summary']}")
    return replace(outcome, port="step", value="\n\n".join(parts), decisions=["step"])


def _plan(node: Planner, visit: Visit, goal: str) -> list[str]:
    system = system_message(
        visit,
        role=f"Plan how to reach the goal, in at most {node.max_steps} steps. They are done in order, and each sees "
        f"the results of those before it. {render_for_model(visit, node.instructions)}",
        contract='Reply with JSON only: {"steps": ["<first step>", "<next step>"]}',
    )
    messages = [*system, user_message(goal), *revision(visit, None)]
    plan = ask_for(visit, node, messages, _shape(node, SOME_TEXT), accept=_shape(node, WORDS.schema))
    return [step.strip() for step in plan["steps"]]


def _shape(node: Planner, step: Schema) -> Schema:
    steps = {"type": "array", "items": step, "minItems": 1, "maxItems": node.max_steps}
    return {"type": "object", "properties": {"steps": steps}, "required": ["steps"]}


def _earlier(node: Planner, visit: Visit, steps: list[str], results: list[str], summary: str) -> str:
    if node.compress.model:
        system = system_message(visit, role="Summarise these findings briefly. Keep every fact, figure and link.")
        latest = f"{summary}\n\n{steps[len(results) - 1]}\n{results[-1]}"
        reply = call_model(visit, replace(node, model=node.compress.model), [*system, user_message(latest)])
        if not reply.text.strip():
            raise RunError("model", "The model's summary of the earlier steps was empty.")
        return reply.text.strip()
    if (limit := node.compress.max_chars) and sum(map(len, results)) > limit:
        share = limit // len(results)
        results = [result if len(result) <= share else f"{result[:share]}…" for result in results]
    return "\n".join(
        f"{number}. {step}\n{result}" for number, (step, result) in enumerate(zip(steps, results, strict=False), 1)
    )


def _report(planned: list[tuple[str, str]], results: list[str]) -> str:
    return "\n\n".join(
        f"### {escape(step)}{'' if status == 'done' else ' (did not pass)'}\n\n{demote_headings(result, below=3)}"
        for (step, status), result in zip(planned, results, strict=True)
    )
