"""Starts each node as soon as its own inputs are ready, as a task of LangGraph's functional API.

A `StateGraph` would start nothing until every node of the last step had ended. There is no checkpointer: a step that
has finished is read back from the journal by its key, so a resumed run passes quickly to where it was left.
"""

import queue
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from langgraph.func import entrypoint, task
from langgraph.runtime import get_runtime

from runner.core.environment import in_this_repo
from runner.engine.context import Paused, Scope, Stopped
from runner.engine.node_step import run_node
from runner.engine.rounds import nodes_in_rounds
from runner.engine.tokens import Tokens, Wiring
from runner.language.edges import Edge
from runner.records.steps import Step

_PARALLEL_NODES = 64
"""Limit: A run works on {} nodes at once. The others wait their turn."""


@dataclass
class Walk:
    """One pass over a workflow, until nothing more can start."""

    scope: Scope
    wiring: Wiring
    tokens: Tokens
    paused: set[str] = field(default_factory=set)
    delivered: dict[str, dict[Edge, list[str]]] = field(default_factory=dict)
    """What each node under way was given."""
    steps: dict[str, list[Step]] = field(default_factory=dict)
    """Those of nodes that have ended well, until their tokens are sent."""


def walk(scope: Scope) -> Walk:
    """Returns once no node is under way. A failure is left in the scope."""
    run, workflow = scope.run, scope.workflow
    if id(workflow) not in run.compiled:
        run.compiled[id(workflow)] = Wiring(workflow.graph, nodes_in_rounds(run.repo, workflow))
    wiring = run.compiled[id(workflow)]
    this = Walk(scope, wiring, Tokens(wiring))
    invoke: Callable[..., object] = in_this_repo(_workflow.invoke)
    threads = _PARALLEL_NODES + 1  # one is the entrypoint's
    # As context, and not as input or output, so that no value reaches a tracer.
    invoke(workflow.name, {"run_name": workflow.name, "max_concurrency": threads}, context=this)
    return this


@entrypoint(context_schema=Walk)
def _workflow(name: str) -> None:
    this = get_runtime(Walk).context
    try:
        _schedule(this)
    except BaseException:  # such as Ctrl-C: the tasks that are queued must not start
        this.scope.fail(Stopped())
        raise


def _schedule(this: Walk) -> None:
    ended: queue.SimpleQueue[Future[None]] = queue.SimpleQueue()
    under_way: dict[Future[None], str] = {}
    # They wait here for a thread, since LangGraph goes through all the tasks that it has whenever one starts or ends.
    ready: deque[str] = deque()
    while True:
        in_rounds = not this.wiring.in_rounds.isdisjoint(this.tokens.pending)
        held = this.scope.failure or (in_rounds and (ready or under_way or this.paused))
        for name in [] if held else this.tokens.take_ready():
            this.delivered[name] = this.tokens.delivered(name)
            ready.append(name)
        if len(ready) == 1 and not under_way:  # nothing else can become ready meanwhile, so it needs no thread
            name = ready.pop()
            _visit(this, name)
            _send(this, name)
            continue
        while ready and len(under_way) < _PARALLEL_NODES:
            name = ready.popleft()
            future: Future[None] = _node(name)
            under_way[future] = name
            future.add_done_callback(ended.put)
        if not under_way:
            return
        future = ended.get()
        future.result()
        _send(this, under_way.pop(future))


@task
def _node(name: str) -> None:
    _visit(get_runtime(Walk).context, name)


def _visit(this: Walk, name: str) -> None:
    try:
        this.steps[name] = run_node(this.scope, name, this.tokens.lap(name), this.delivered.pop(name))
    except Paused:
        # It keeps its tokens, so a join after it goes on waiting. It starts again when the run is resumed.
        this.paused.add(name)
    except Exception as error:  # noqa: BLE001 - raised once the nodes under way have ended
        this.scope.fail(error)


def _send(this: Walk, name: str) -> None:
    if name in this.steps:
        this.tokens.finish(name, this.steps.pop(name))
