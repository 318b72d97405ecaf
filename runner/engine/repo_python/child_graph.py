"""In the child process, runs a hand-written LangGraph. Like child.py, it imports nothing of Cronograph's."""

import asyncio
import dataclasses
import datetime
import enum
import inspect
import uuid
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from langchain_core.messages import BaseMessage
from langgraph.graph import StateGraph
from pydantic import BaseModel

_THREADS = 64
_ROLES = {"human": "user", "ai": "assistant", "AIMessageChunk": "assistant"}
_PAUSES = "pauses for a person, which a hand-written graph cannot do here. Put an `approval` node after it."


async def run(graph: Any, state: dict[str, Any], thread: str, fault: type[Exception]) -> Any:
    """An exception of the type `fault` completes a sentence that starts with the graph's name."""
    if inspect.isfunction(graph):
        if any(p.default is p.empty for p in inspect.signature(graph).parameters.values()):
            raise fault("is a function that needs arguments. Name a graph, or a function with none that gives one.")
        graph = graph()
        graph = await graph if inspect.isawaitable(graph) else graph
    if isinstance(graph, StateGraph):
        graph = graph.compile()
    if not hasattr(graph, "ainvoke") or isinstance(graph, type):
        raise fault(f"is of type {type(graph).__name__}, not a graph. Name a StateGraph, compiled or not.")
    if getattr(graph, "interrupt_before_nodes", None) or getattr(graph, "interrupt_after_nodes", None):
        raise fault(_PAUSES)
    # Steps that are not async run here, and by default only a few would at once.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    config = {"configurable": {"thread_id": thread}}
    if await _has_sync_checkpointer(graph, config):
        final = await asyncio.to_thread(graph.invoke, state, config)
    else:
        final = await graph.ainvoke(state, config)
    if isinstance(final, dict) and "__interrupt__" in final:
        raise fault(_PAUSES)
    return _as_json(final)


async def _has_sync_checkpointer(graph: Any, config: dict[str, Any]) -> bool:
    try:
        if read := getattr(getattr(graph, "checkpointer", None), "aget_tuple", None):
            await read(config)
    except NotImplementedError:
        return True
    return False


def _as_json(value: Any) -> Any:
    """What it leaves as it is, child.py either accepts or explains."""
    if isinstance(value, BaseMessage):
        more = {name: getattr(value, name, None) for name in ("name", "tool_calls", "tool_call_id")}
        message = {"role": _ROLES.get(value.type, value.type), "type": value.type, "content": value.content}
        return _as_json(message | {name: given for name, given in more.items() if given})
    if isinstance(value, BaseModel):
        return _as_json(dict(value))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: _as_json(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: _as_json(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(inner) for inner in value]
    if isinstance(value, enum.Enum):
        return _as_json(value.value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value) if isinstance(value, uuid.UUID) else value
