"""A map that does its own tasks, each in a scope of its own."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor

from runner.content.items import is_item, item_handle
from runner.content.values import Value
from runner.core.environment import in_this_repo
from runner.core.errors import RunError
from runner.engine.context import Paused, Scope, Stopped, Visit
from runner.engine.gathering import Result, gathered
from runner.engine.inner_scopes import answer_of, inherited
from runner.engine.outside_text import value_quotes
from runner.nodes.map.spec import Map
from runner.records.steps import Outcome, Step


def run_body(node: Map, visit: Visit, tasks: list[Value], dropped: list[str]) -> Outcome:
    failed, skipped = threading.Event(), set()

    def work(number: int) -> Step | None:
        if failed.is_set():
            raise Stopped
        scope = _scope(visit, number, tasks)
        try:
            return answer_of(visit, scope)
        except RunError:
            # With no failure of its own, it is a node's `on_error: skip` that left the task with no result.
            if not scope.failure and any(step.branch_error for step in visit.run.scoped.get(scope.key, ())):
                skipped.add(number)
                return None
            failed.set()
            raise

    # One at a time with a script, so that tasks take its replies in task order.
    with ThreadPoolExecutor(node.concurrency if visit.run.script is None else 1) as pool:
        futures = [pool.submit(in_this_repo(work), number) for number in range(len(tasks))]
    _raise_worst(visit, futures)
    answers = [future.result() for future in futures]
    results = [Result(step.value, task) for task, step in zip(tasks, answers, strict=True) if step]
    ended = {place: item_handle(task) for place, task in enumerate(tasks) if is_item(task) and not answers[place]}
    verdicts = [step.verdict for step in answers if step and step.verdict]
    return Outcome(
        port="out" if results else None,
        value=gathered(results, of_one_map=True) if results else [],
        kept=[[result.task, result.value] for result in results],
        note="",
        verdict=min(verdicts, key=lambda verdict: verdict["verdict"] == "pass", default={}),
        quotes=any(step.quotes for step in answers if step),
        dropped=dropped + [handle for place, handle in ended.items() if place in skipped],
        passed_over=[handle for place, handle in ended.items() if place not in skipped],
    )


def _scope(visit: Visit, number: int, tasks: list[Value]) -> Scope:
    outer = visit.scope
    return Scope(
        workflow=outer.workflow.bodies[visit.name],
        inputs=outer.inputs,
        quoting=outer.quoting,
        deadline=visit.deadline,
        limits=outer.limits,
        key=f"{visit.key}#{number}/",
        above=outer.above,
        position=(*visit.position[:-1], number),
        task=tasks[number],
        all_tasks=tasks,
        task_quotes=value_quotes(visit),
        **inherited(visit),
    )


def _raise_worst(visit: Visit, futures: list[Future[Step | None]]) -> None:
    """A failure outweighs a task that waits, or that was stopped by it."""
    errors = [error for future in futures if (error := future.exception())]
    if worst := min(errors, key=lambda error: isinstance(error, Paused | Stopped), default=None):
        if isinstance(worst, RunError):
            visit.run.services.approvals.withdraw(f"{visit.key}#")
        raise worst
