"""A run's work grows in step with its size. It is counted in lines run, so a busy machine changes nothing."""

import contextlib
import sys
import threading
from collections import Counter
from pathlib import Path
from unittest import mock

import pytest

import runner
from runner.core import deadline, threads
from runner.models import gateway
from tests.support.flows import flow, node

FEW, MANY = 15, 60
SOURCE = str(Path(runner.__file__).parent)


@contextlib.contextmanager
def counting_lines():
    """Ours, in every thread, apart from those that wait by the clock."""
    counts, before = Counter(), (sys.gettrace(), threading.gettrace())

    def count(frame, event, _):
        counts[frame.f_code.co_filename, frame.f_lineno] += event == "line"
        return count

    def enter(frame, *_):
        file = frame.f_code.co_filename
        return count if file.startswith(SOURCE) and file != deadline.__file__ else None

    sys.settrace(enter)
    threading.settrace(enter)
    try:
        yield counts
    finally:
        sys.settrace(before[0])
        threading.settrace(before[1])


def parallel(size):
    names = [f"a{number}" for number in range(size)]
    edges = ", ".join(f"q -> {name} -> j" for name in names)
    return flow(f"{edges}, j -> out", j=node("join")), {name: ["Done"] for name in names}


def chain(size):
    names = [f"a{number}" for number in range(size)]
    return flow(" -> ".join(["q", *names, "out"])), {name: ["Done"] for name in names}


def tasks(size):
    return flow("q -> m -> a -> j -> out", m=node("map", max_tasks=size), j=node("join")), {"a": ["Done"] * size}


def tasks_in_a_body(size):
    each = node("map", max_tasks=size, body=flow("q -> a -> out"))
    return flow("q -> m -> out", m=each), {"m/a": ["Done"] * size}


def lines_run(project, shape, size):
    workflow, replies = shape(size)
    project.workflow(workflow)
    text = "\n".join(f"Task {number}" for number in range(size if "m" in workflow["nodes"] else 1))
    # A thread that was started earlier would not be counted.
    with mock.patch.object(gateway, "_callers", threads.ReusedThreads()), counting_lines() as counts:
        record = project.run(text, replies=replies)
    assert len(record["calls"]) == size <= max(counts.values())
    return counts


@pytest.mark.parametrize("shape", [parallel, chain, tasks, tasks_in_a_body])
def test_no_line_runs_once_for_each_pair_of_nodes_or_tasks(project, shape):
    project.workflow(shape(2)[0])
    project.run("One\nTwo", replies=shape(2)[1])  # imports are slow when they are traced
    few, many = (lines_run(project, shape, size) for size in (FEW, MANY))
    # At four times the size, a linear count is four times as high, and a quadratic one sixteen times.
    steep = {line: (few[line], count) for line, count in many.items() if count > max(8 * few[line], MANY**2 / 4)}
    assert steep == {}
