"""Workflows for Python programs."""

import functools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runner.content.values import Value
from runner.core.environment import chosen_environment
from runner.core.errors import CronographError, Refused
from runner.language.repo import Repo, find_root
from runner.ledger.state import State
from runner.lint.preflight import require_clean
from runner.records.run import RunRecord
from runner.runs.execute import Options
from runner.runs.manual import json_inputs, run_workflow
from runner.runs.streaming import Event, Events, events_of
from runner.security.secrets import load_environment

if TYPE_CHECKING:
    from runner.engine.runnable import Graph, Invocation, Result

_NOT_GIVEN: Any = object()


class LoadedWorkflow:
    def __init__(self, repo: Repo, name: str) -> None:
        self._repo, self._name, self._state = repo, name, State(repo.root)

    def run(self, /, text: str | None = None, *, thread: Any = _NOT_GIVEN, **inputs: Any) -> RunRecord:
        """Runs the workflow and gives the record, whatever its status. The run is in the ledger like any other.

        `thread` names the conversation, unless the workflow has an input of that name.
        """
        return self._starter(text, thread, inputs)(Options())

    def ask(self, /, text: str | None = None, *, thread: Any = _NOT_GIVEN, **inputs: Any) -> str:
        """Runs the workflow and gives the answer. It raises `CronographError` if there is none."""
        record = self.run(text, thread=thread, **inputs)
        if record.answer is None:
            raise _no_answer(record)
        return record.answer

    def stream(self, /, text: str | None = None, *, thread: Any = _NOT_GIVEN, **inputs: Any) -> Iterator[Event]:
        """Runs the workflow and gives [its events](records.md#stream-events) as they come.

        Closing the iterator early cancels the run. Secrets are hidden even if they span tokens. No tokens come from a
        reply that a guard has yet to check, one that a node asks for as JSON, or one that an earlier try stored.
        """
        return events_of(self._starter(text, thread, inputs))

    @functools.cached_property
    def graph(self) -> "Graph":
        """A compiled LangGraph, to draw, to run, or to add to another graph as a node.

        It reads the workflow's inputs from the state, and writes `answer`, `outputs`, `status` and `run_id`. It raises
        `CronographError` if the run fails, is cancelled or waits for an approval.

        The config's `thread_id` is the run's thread. To LangGraph the whole run is one step, so `stream` gives one
        update. With `stream_mode="custom"` it gives the run's events.
        """
        from runner.engine.compiler import compile_workflow
        from runner.engine.runnable import runnable

        workflow = self._repo.workflow(self._name)
        return runnable(compile_workflow(workflow), workflow.inputs, self._invoke)

    def _invoke(self, call: "Invocation") -> "Result":
        options = Options(progress=Events(call.emit, tokens=call.wants_tokens), cancelled=call.cancelled)
        record = self._start(json_inputs(call.inputs), call.thread, options)
        # An outer graph must not go on as if a failed run had answered, or a waiting one had been approved.
        if record.status in ("failed", "cancelled", "waiting"):
            raise _no_answer(record)
        return {"answer": record.answer, "outputs": record.outputs, "status": record.status, "run_id": record.id}

    def _starter(self, text: str | None, thread: Any, inputs: dict[str, Any]) -> Callable[[Options], RunRecord]:
        if thread is _NOT_GIVEN:
            thread = None
        elif "thread" in self._repo.workflow(self._name).inputs:
            thread, inputs = None, inputs | {"thread": thread}
        elif not isinstance(thread, str | None):
            raise Refused(f"`thread` must be text, and is of type {type(thread).__name__}.")
        return functools.partial(self._start, json_inputs(inputs if text is None else {"text": text, **inputs}), thread)

    def _start(self, given: dict[str, Value], thread: str | None, options: Options) -> RunRecord:
        load_environment(self._repo.root)
        # The files are read again, so that what runs is what the record's commit and a resume will say.
        repo = Repo(self._repo.root, self._repo.environment)
        return run_workflow(self._state, repo, self._name, given, options, thread=thread)


def _no_answer(record: RunRecord) -> CronographError:
    why = record.error.message if record.error else ""
    return CronographError(f"The run {record.id} gave no answer. Its status is {record.status}.", why)


def load_workflow(path: str | os.PathLike[str]) -> LoadedWorkflow:
    """Loads a workflow from its file or its folder. It raises `CronographError` if lint rejects the workflow."""
    given = Path(path).resolve()
    root = find_root(given.parent)
    repo = Repo(root, chosen_environment(root))
    for name, (file, *_) in repo.workflow_paths.items():
        if given in (file.resolve(), repo.own_folder(name)):
            require_clean(repo, workflows=[name])
            return LoadedWorkflow(repo, name)
    raise Refused(f"{path} is not a workflow.", "Give workflows/NAME.yaml, or the folder workflows/NAME.")
