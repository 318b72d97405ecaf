"""How long a run can wait for a batch and still deliver in time."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from runner.core.times import now
from runner.kinds.node import Node
from runner.language.mounts import mounted
from runner.language.repo import Repo
from runner.ledger import batches, journal, runs
from runner.records.steps import Step
from runner.runs.lateness import deadline_of

_SETTLE_SECONDS = 600  # OpenAI's stated most for a cancel. Anthropic states none.
_SHORTEST_WAIT_SECONDS = 300
_SPARE_SECONDS, _ASSUMED_CALL_SECONDS = 300, 30
_SAFETY = 1.5
_CALLS_FOR_EACH = 2  # a draft and its revision
_MOST_NODES = 10_000


@dataclass(frozen=True)
class Timing:
    cancel_at: datetime
    live_at: datetime
    is_worthwhile: bool


def timing(run: runs.RunRow, turns: int = 0, measured: float = 0) -> Timing:
    """`turns` are the live calls still to be made one after another. What is only assumed shrinks with the window."""
    window = run.deliver_within
    live = max(min(_SPARE_SECONDS + turns * _ASSUMED_CALL_SECONDS, window / 3), _SAFETY * measured)
    live_at = deadline_of(run) - timedelta(seconds=live)
    cancel_at = live_at - timedelta(seconds=min(_SETTLE_SECONDS, window / 6))
    return Timing(cancel_at, live_at, (cancel_at - now()).total_seconds() >= min(_SHORTEST_WAIT_SECONDS, window / 10))


def timing_for(connection: sa.Connection, repo: Repo, run: runs.RunRow, nodes_of_calls: Iterable[str]) -> Timing:
    """With time for these calls and for every node that has not run, by the schedule's last answer if it has one."""
    deferred = Counter(nodes_of_calls)
    done = {step.node for step in journal.read_steps(connection, run.id)} - set(deferred)
    last = batches.last_answered_run(connection, run.schedule)
    called = batches.calls_by_node(connection, last) if last else {}
    took = _seconds_by_node(journal.read_steps(connection, last) if last else [])
    call_seconds = batches.live_call_seconds(connection, run.schedule)
    turns, measured = 0, 0.0
    for path, node, at_once, most in itertools.islice(_nodes(repo, run.workflow), _MOST_NODES):
        if path in done or node.is_mount:
            continue
        count = max(_CALLS_FOR_EACH * deferred[path], called.get(path, 0))
        if not count and any(node.model_calls()):
            count = _CALLS_FOR_EACH * (1 if last else most)
        turns += (own := math.ceil(count / at_once))
        measured += max(own * call_seconds, took.get(path, 0))
    return timing(run, turns, measured)


def _nodes(repo: Repo, name: str) -> Iterator[tuple[str, Node, int, int]]:
    """Each with its path, how many of its tasks or items are worked on at once, and how many there can be."""
    pending = [(repo.workflow(name), "", 1, 1)]
    while pending:
        workflow, prefix, outer_at_once, outer_most = pending.pop()
        for key, node in workflow.nodes.items():
            at_once, most = outer_at_once, outer_most
            if dispatcher := workflow.graph.dispatcher(key):
                fan_out = workflow.nodes[dispatcher]
                at_once, most = at_once * fan_out.tasks_at_once(), most * fan_out.most_tasks()
            if items := node.most_items_called_for():
                at_once, most = at_once * node.tasks_at_once(), most * items
            if node.has_body:
                at_once, most = at_once * node.tasks_at_once(), most * node.most_runs()
            if node.is_mount:
                pending.append((mounted(repo, workflow, key), f"{prefix}{key}/", at_once, most))
            yield prefix + key, node, at_once, most


def _seconds_by_node(steps: list[Step]) -> dict[str, float]:
    """The time in which any of a node's steps was at work, so neither tasks at once nor waits add up."""
    seconds: dict[str, float] = defaultdict(float)
    counted_to: dict[str, float] = defaultdict(float)
    for step in sorted(steps, key=lambda step: step.started):
        end = max(counted_to[step.node], step.started + step.seconds)
        seconds[step.node] += end - max(counted_to[step.node], step.started)
        counted_to[step.node] = end
    return seconds
