import json

from runner.engine.context import Visit
from runner.kinds.fields import WORDS, Schema
from runner.models.prompts import for_model, render_for_model, revision, system_message, user_message
from runner.models.structured import SOME_TEXT, ask_for
from runner.nodes.supervisor.spec import Supervisor
from runner.records.steps import Outcome


def run(node: Supervisor, visit: Visit) -> Outcome:
    workflow = visit.scope.workflow
    workers = {name: workflow.nodes[name].description for name in workflow.graph.workers(visit.name)}
    system = system_message(
        visit,
        role=f"Split the request into at most {node.max_tasks} tasks. A worker sees only its own task, so write each "
        f"as a whole sentence that names its subject. {render_for_model(visit, node.instructions)}",
        context="Workers:\n" + "\n".join(f"- {name}: {does or 'Any task.'}" for name, does in workers.items()),
        contract='Reply with JSON only: {"tasks": [{"task": "<what to do>", "worker": "<name>"}]}',
    )
    asked = for_model(visit, visit.value)
    last_plan = json.dumps({"tasks": visit.previous.value}) if visit.previous and visit.previous.shown else None
    wanted = _plan(node, SOME_TEXT, {"enum": list(workers)}, ["task", "worker"])
    accepted = _plan(node, WORDS.schema, {"type": ["string", "null"]}, ["task"])
    plan = ask_for(visit, node, [*system, user_message(asked), *revision(visit, last_plan)], wanted, accept=accepted)
    fallback = node.fallback or next(iter(workers))
    tasks = []
    for planned in plan["tasks"]:
        worker = planned.get("worker")
        if worker and worker not in workers:
            visit.warn(f"The plan names {worker!r}, which is not a worker, so {fallback!r} did that task.")
        tasks.append((worker if worker in workers else fallback, planned["task"].strip()))
    return Outcome(
        value=[{"task": task, "worker": worker} for worker, task in tasks],
        tasks=tasks,
        decisions=[worker for worker, _ in tasks],
        note="",
        asked=asked if visit.is_in_a_loop else None,
    )


def _plan(node: Supervisor, text: Schema, worker: Schema, required: list[str]) -> Schema:
    task = {"type": "object", "properties": {"task": text, "worker": worker}, "required": required}
    tasks = {"type": "array", "items": task, "minItems": 1, "maxItems": node.max_tasks}
    return {"type": "object", "properties": {"tasks": tasks}, "required": ["tasks"]}
