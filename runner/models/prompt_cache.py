"""Has the instructions that many calls share cached, at the providers that cache only when asked.

Writing to the cache costs more than plain input, and calls that start together all miss. So one call writes while the
others wait, and only if the prices make that cheaper. The premium must fit in what the call leaves unused of
`max_input_tokens`, so that no ceiling need allow for it.
"""

import contextlib
import json
import math
import re
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import BaseMessage, SystemMessage

from runner.core.times import now
from runner.engine.context import Visit
from runner.language import prices
from runner.language.input_bound import most_input_tokens
from runner.language.prices import Model, Usage
from runner.models import tokens

_LONGEST_WAIT, _POLL_SECONDS = 120, 0.05
_LIFE_SECONDS = 290
_SAME_FOR_ALL_TASKS = {"inputs", "nodes", "run"}


def tasks_alike(visit: Visit) -> int:
    """How many of a fan-out's tasks have the instructions of this one."""
    is_worker = visit.scope.workflow.graph.dispatcher(visit.name)
    if not (is_worker or visit.scope.workflow.is_body):
        return 1
    tags = " ".join(re.findall(r"(?s)\{\{.*?\}\}|\{%.*?%\}", getattr(visit.node, "instructions", "")))
    same = _SAME_FOR_ALL_TASKS - ({"nodes"} if visit.scope.workflow.is_body else set())
    if set(re.findall(r"(?<![.\w])\w+", tags)) & (set(visit.node.variables) - same):
        return 1
    if not is_worker:  # in a body, only a node with no branch before it is sure to run for every task
        graph = visit.scope.workflow.graph
        branches = any(len(graph.nodes[name].out_ports()) > 1 for name in graph.upstream(visit.name))
        return 1 if branches else len(visit.scope.all_tasks)
    order, counts = visit.arrivals[0].step, visit.run.task_counts
    if (order.key, visit.name) not in counts:
        counts[order.key, visit.name] = sum(worker == visit.name for worker, _ in order.tasks)
    return counts[order.key, visit.name]


def premium(request: Any, calls: int) -> int | None:
    """What writing the cache can add to a call, as tokens of plain input. None if the cache should not be used."""
    model: Model = request.model
    shared, tools = request.messages[:1], request.tools
    least = model.kind.cache_minimum(model.name)
    if calls < 2 or not least or not request.access or shared[0].type != "system":
        return None
    if (size := _estimate(shared, tools)) < least:
        return None
    uses = (Usage(least), Usage(least, cache_write_tokens=least), Usage(least, cached_tokens=least))
    plain, write, read = (prices.cost(model, usage, now()) for usage in uses)
    if not plain or write is None or read is None or write + (calls - 1) * read >= calls * plain:
        return None
    share, limit = max(write / plain - 1, 0), request.node.max_input_tokens
    most = math.ceil(tokens.at_most(shared, tools, None) * share)
    fits = _estimate(request.messages, [*tools, request.schema]) + size * share <= limit
    bound = tokens.at_most(request.messages, tools, request.schema)
    return most if fits and bound + most <= most_input_tokens(limit) else None


def _estimate(messages: Sequence[BaseMessage], tools: Sequence[Any]) -> int:
    return tokens.estimate("".join(message.text for message in messages) + json.dumps(tools, ensure_ascii=False))


def marked(model: Model, messages: list[BaseMessage]) -> list[BaseMessage]:
    return [SystemMessage(model.kind.cached(messages[0].text)), *messages[1:]]


class _Entry:
    def __init__(self) -> None:
        self.writing = threading.Lock()
        self.expires = 0.0


@contextlib.contextmanager
def turn(visit: Visit, model: Model, instructions: str) -> Iterator[bool]:
    """Gives whether to use the cache, which a call does not if the one that writes it keeps it waiting too long."""
    entry: _Entry = visit.run.cached_prompts.setdefault((visit.path, model, instructions), _Entry())
    give_up = time.monotonic() + min(_LONGEST_WAIT, visit.deadline.remaining / 4)
    with contextlib.ExitStack() as held:
        while (began := time.monotonic()) >= entry.expires:
            if entry.writing.acquire(timeout=_POLL_SECONDS):
                held.callback(entry.writing.release)
                if time.monotonic() < entry.expires:
                    held.close()
                break
            visit.deadline.check()
            if began >= give_up:
                yield False
                return
        yield True
        entry.expires = max(entry.expires, began + _LIFE_SECONDS)  # each use renews it
