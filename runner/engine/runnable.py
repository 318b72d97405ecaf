"""A graph that draws as its workflow does, and that runs as one step round a whole run."""

import asyncio
import contextvars
import dataclasses
import threading
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping
from typing import Any, TypedDict

from langchain_core.runnables import RunnableConfig, RunnableLambda, ensure_config
from langgraph.config import get_stream_writer
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from runner.core.errors import Refused
from runner.core.threads import in_background

Graph = CompiledStateGraph[Any, Any, Any, Any]


class Result(TypedDict, total=False):
    answer: str | None
    outputs: dict[str, Any]
    status: str
    run_id: str


@dataclasses.dataclass(frozen=True)
class Invocation:
    inputs: dict[str, Any]
    thread: str | None
    emit: Callable[[dict[str, Any]], None]
    wants_tokens: bool
    cancelled: threading.Event


def runnable(drawn: Graph, declared: Collection[str], start: Callable[[Invocation], Result]) -> Graph:
    """`declared` are the workflow's inputs."""

    def around(graph: Graph, state: Any, config: Any, options: dict[str, Any]) -> Graph:
        merged = ensure_config(config)
        inputs = _inputs(state)
        if "langgraph_node" in merged["metadata"]:  # the state of an outer graph holds much else
            inputs = {name: value for name, value in inputs.items() if name in declared}
        thread = ((graph.config or {}).get("configurable", {}) | merged["configurable"]).get("thread_id")
        tokens, cancelled = "custom" in (options.get("stream_mode") or ()), threading.Event()

        def begin() -> Any:
            caller, write = contextvars.copy_context(), get_stream_writer()
            invocation = Invocation(
                inputs, None if thread is None else str(thread), lambda one: caller.run(write, one), tokens, cancelled
            )
            # In a thread with none of the caller's context, or the engine's graph would take this for its parent.
            return in_background(lambda: start(invocation))

        def run(_: Result) -> Any:
            return _cancelling(begin(), cancelled)

        async def run_async(_: Result) -> Any:
            try:
                return await asyncio.shield(asyncio.wrap_future(begin()))
            except asyncio.CancelledError:
                cancelled.set()
                raise

        name = drawn.get_name()
        builder = StateGraph(Result).add_node(name, RunnableLambda(run, run_async)).add_edge(START, name)
        # The ledger keeps the run, so the outer graph's checkpointer has only the result to keep.
        return builder.compile(checkpointer=False, name=name).with_config(graph.config)

    class WorkflowGraph(CompiledStateGraph[Any, Any, Any, Any]):
        def invoke(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
            return around(self, input, config, options).invoke({}, config, **options)

        async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
            return await around(self, input, config, options).ainvoke({}, config, **options)

        def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
            return around(self, input, config, options).stream({}, config, **options)

        async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
            async for part in around(self, input, config, options).astream({}, config, **options):
                yield part

    return WorkflowGraph(**{name: value for name, value in vars(drawn).items() if not name.startswith("__")})


def _cancelling(ending: Any, cancelled: threading.Event) -> Any:
    try:
        return ending.result()
    except KeyboardInterrupt:
        cancelled.set()
        ending.exception()
        raise


def _inputs(state: Any) -> dict[str, Any]:
    if isinstance(state, str):
        return {"text": state}
    if isinstance(state, Mapping | BaseModel):
        return dict(state)
    if dataclasses.is_dataclass(state):
        return dict(vars(state))
    raise Refused("A workflow's graph takes a mapping of its inputs.", "For example: graph.invoke({'text': 'Hello'})")
