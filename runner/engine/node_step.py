"""One step of a node: its retries, its time limit, what a failure means, and writing the step down."""

import functools
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from runner.content.items import is_item, is_items, item_handle
from runner.core.deadline import Deadline
from runner.core.environment import in_this_repo
from runner.core.errors import RunError
from runner.engine.context import Arrival, Paused, Scope, Visit
from runner.engine.error_port import is_routed, routed
from runner.engine.outside_text import output_quotes
from runner.engine.retries import ends_the_run, with_retries
from runner.kinds.node import FEEDBACK, Node
from runner.language.edges import Edge
from runner.ledger.database import LedgerError
from runner.records.steps import Outcome, Step
from runner.security.personal_data import lacks_text
from runner.security.secrets import redact_error
from runner.tracing.span import Span

# Not every exception, since the engine's own pass through a node to pause or stop the run.
_MISTAKES = (ArithmeticError, AttributeError, ImportError, LookupError, NameError, OSError, TypeError, ValueError)


def run_node(scope: Scope, name: str, lap: int, delivered: dict[Edge, list[str]]) -> list[Step]:
    """One step, or for a worker one for each of its tasks."""
    steps = scope.run.steps
    arrivals = [Arrival(edge, steps[key], steps[key].value) for edge, keys in delivered.items() for key in keys]
    if not (dispatcher := scope.workflow.graph.dispatcher(name)):
        return [in_this_repo(_step)(scope, name, lap, arrivals, None)]
    (order,) = arrivals
    with ThreadPoolExecutor(_concurrency(scope, dispatcher, name)) as pool:
        tasks = [
            pool.submit(in_this_repo(_step), scope, name, lap, [Arrival(order.edge, order.step, task)], number)
            for number, (worker, task) in enumerate(order.step.tasks)
            if worker == name
        ]
    return [task.result() for task in tasks]


def _concurrency(scope: Scope, dispatcher: str, worker: str) -> int:
    nodes = scope.workflow.nodes
    node = nodes[worker]
    if scope.run.script is not None and (node.is_mount or node.sends_requests or any(node.model_calls())):
        return 1  # so that tasks take scripted replies in task order
    return nodes[dispatcher].tasks_at_once()


def _step(scope: Scope, name: str, lap: int, arrivals: list[Arrival], task: int | None) -> Step:
    run = scope.run
    key = f"{scope.key}{name}@{lap}" + ("" if task is None else f"#{task}")
    if key in run.steps:
        return run.steps[key]
    scope.check()
    started = time.time()
    previous = run.steps.get(f"{scope.key}{name}@{lap - 1}")
    position = (*scope.position, lap, task or 0)
    visit = functools.partial(
        Visit, scope=scope, name=name, key=key, position=position, arrivals=arrivals, previous=previous
    )
    run.services.progress.started(key, scope.path + name)
    try:
        last, outcome, error = _traced(scope, name, key, visit)
    finally:
        run.services.progress.finished(key)
    noted_by = name if outcome.note else last.noted.noted_by if outcome.note is None and last.noted else None
    outcome.note = last.note if outcome.note is None else outcome.note or None
    outcome.verdict = last.verdict if outcome.verdict is None else outcome.verdict or None
    outcome.quotes = outcome.quotes or (outcome.port is not None and output_quotes(last))
    step = Step(
        **vars(outcome),
        key=key,
        node=last.path,
        kind=last.node.type,
        scope=scope.key,
        position=list(position),
        shown=outcome.port is not None and not is_routed(outcome),
        origin=None if task is None else (arrivals[0].step.key, task),
        received=last.received if FEEDBACK in last.node.ins and last.is_in_a_loop else None,
        noted_by=noted_by,
        lacked=run.may_block and lacks_text(last.value),
        warnings=last.warnings,
        fallbacks=last.fallbacks,
        failed=error is not None,
        started=started,
        seconds=round(time.time() - started, 3),
    )
    run.save(step, last.guards)
    if error:
        raise error
    run.add(step)
    scope.remember(step)
    return step


def _traced(
    scope: Scope, name: str, key: str, new_visit: Callable[..., Visit]
) -> tuple[Visit, Outcome, RunError | None]:
    node, path = scope.workflow.nodes[name], scope.path + name
    span = Span(f"node {path}", {"cronograph.node.name": path, "cronograph.node.type": node.type})
    with scope.run.trace.timed(span, under=scope.key, step=key, unless=(Paused, LedgerError)):
        visit, outcome, error = _try(scope, node, new_visit)
        span.attributes["cronograph.node.port"] = outcome.port
        span.error = (error.kind, str(error)) if error else outcome.branch_error
    return visit, outcome, error


def _outcome(node: Node, visit: Visit) -> Outcome:
    stand_in = visit.run.behaviours.get(node.type)
    try:
        outcome = stand_in(node, visit) if stand_in else node.run(visit)
    except _MISTAKES as error:
        if (module := type(node).__module__).startswith("runner."):
            raise
        message = f"The plugin's kind {node.type!r} raised {type(error).__name__}: {redact_error(str(error))}"
        raise RunError("internal", message, f"Its code is in the module {module}.") from error
    if outcome.port and not node.is_output and all(port.name != outcome.port for port in node.out_ports()):
        raise RunError("internal", f"The kind {node.type!r} chose the port {outcome.port!r}, which it does not have.")
    return outcome


def _try(scope: Scope, node: Node, new_visit: Callable[..., Visit]) -> tuple[Visit, Outcome, RunError | None]:
    visits: list[Visit] = []

    def attempt(deadline: Deadline) -> Outcome:
        visits.append(new_visit(deadline=deadline))
        deadline.check()
        return _outcome(node, visits[-1])

    try:
        outcome = with_retries(node, scope, attempt)
        if node.on_error == "route" and outcome.port is None and outcome.branch_error:  # as when no source was read
            outcome = routed(visits[-1], RunError(*outcome.branch_error), outcome)
        return visits[-1], outcome, None
    except RunError as raised:
        visit, error = visits[-1], raised
    error.node = error.node or visit.path
    ended = Outcome(port=None, decisions=[visit.last_decision] if visit.last_decision else [])
    if node.on_error == "route" and not ends_the_run(error, scope):
        return visit, routed(visit, error, ended), None
    if node.on_error == "skip" and not ends_the_run(error, scope):
        visit.warn(f"Skipped: {error}")
        lost = [visit.value] if is_item(visit.value) else visit.value if is_items(visit.value) else []
        return visit, replace(ended, branch_error=(error.kind, str(error)), dropped=list(map(item_handle, lost))), None
    scope.fail(error)
    return visit, ended, error
