from dataclasses import replace
from typing import Any

from runner.content.markdown import demote_headings, escape
from runner.content.values import as_text
from runner.core.errors import RunError
from runner.engine.context import Arrival, Visit
from runner.engine.error_port import is_an_error
from runner.kinds.fields import WORDS, Schema
from runner.models.gateway import call_model
from runner.models.prompts import as_data, for_model, render_for_model, revision, system_message, user_message
from runner.models.structured import SOME_TEXT, ask_for
from runner.nodes.planner.spec import Planner
from runner.records.steps import Outcome

_ENDINGS = {"done": "", "exhausted": " (did not pass)", "failed": " (failed)"}


def run(node: Planner, visit: Visit) -> Outcome:
    if visit.arrivals[0].edge.target_port == "in":
        progress: dict[str, Any] = {"goal": for_model(visit, visit.value), "results": [], "summary": ""}
        planned, status = _plan(node, visit, progress["goal"], node.max_steps), "done"
    else:
        assert visit.previous
        progress, planned, status = dict(visit.previous.kept), list(visit.previous.planned), _status(visit)
        current = len(progress["results"])
        planned[current] = (planned[current][0], status)
        progress["results"] = [*progress["results"], as_text(visit.value)]
    results = progress["results"]
    replans = status != "done" and progress.get("replans", 0) < node.max_replans
    # An empty note and verdict keep this step's from being taken for the next one's.
    outcome = Outcome(planned=planned, kept=progress, note="", verdict={})
    if len(results) == len(planned) and not replans:
        return replace(outcome, port="done", value=_report(planned, results), decisions=["done"])
    found = []
    if results:
        progress["summary"] = _earlier(node, visit, [step for step, _ in planned], results, progress["summary"])
        found.append(f"What the earlier steps found:\n{progress['summary']}")
    if replans:
        progress["replans"] = progress.get("replans", 0) + 1
        asked = "\n\n".join([f"The goal: {progress['goal']}", *found, _setback(visit, planned, len(results))])
        planned[len(results) :] = _plan(node, visit, asked, node.max_steps + progress["replans"] - len(results))
    step = planned[len(results)][0]
    planned[len(results)] = (step, "running")
    parts = [f"Do step {len(results) + 1} of {len(planned)}, and only that: {step}", f"The goal: {progress['goal']}"]
    decisions = ["replan", "step"] if replans else ["step"]
    return replace(outcome, port="step", value="\n\n".join([*parts, *found]), decisions=decisions)


def _status(visit: Visit) -> str:
    if is_an_error(visit):
        return "failed"
    return "exhausted" if visit.verdict and visit.verdict["verdict"] != "pass" else "done"


def _setback(visit: Visit, planned: list[tuple[str, str]], taken: int) -> str:
    step, status = planned[taken - 1]
    why = visit.verdict["feedback"] if status == "exhausted" and visit.verdict else as_text(visit.value)
    left = "; ".join(step for step, _ in planned[taken:]) or "nothing"
    return (
        f"Step {taken} failed: {step}\nWhy:\n{as_data(why)}\nThe old plan had left: {left}\n"
        "Plan only the steps that remain, and find another way to do what failed."
    )


def _plan(node: Planner, visit: Visit, asked: str, most: int) -> list[tuple[str, str]]:
    system = system_message(
        visit,
        role=f"Plan how to reach the goal, in at most {most} steps. They are done in order, and each sees "
        f"the results of those before it. {_instructions(node, visit)}",
        contract='Reply with JSON only: {"steps": ["<first step>", "<next step>"]}',
    )
    messages = [*system, user_message(asked), *revision(visit, None)]
    plan = ask_for(visit, node, messages, _shape(SOME_TEXT, most), accept=_shape(WORDS.schema, most))
    return [(step.strip(), "pending") for step in plan["steps"]]


def _instructions(node: Planner, visit: Visit) -> str:
    """`value` is the goal in a later plan too, and not the result of the step that failed."""
    if visit.arrivals[0].edge.target_port != "in":
        edge = visit.scope.workflow.graph.feeds(visit.name)[0]
        fed = (step for step in list(visit.run.steps.values()) if step.node == visit.scope.path + edge.source)
        goal = max((step for step in fed if step.scope == visit.scope.key), key=lambda step: step.position)
        visit = replace(visit, arrivals=[Arrival(edge, goal, goal.value)])
    return render_for_model(visit, node.instructions)


def _shape(step: Schema, most: int) -> Schema:
    steps = {"type": "array", "items": step, "minItems": 1, "maxItems": most}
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
        f"### {escape(step)}{_ENDINGS[status]}\n\n{demote_headings(result, below=3)}"
        for (step, status), result in zip(planned, results, strict=True)
    )
