"""Workflows for Python programs."""

import functools
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runner.core.environment import chosen_environment
from runner.core.errors import CronographError, Refused
from runner.language.repo import Repo, find_root
from runner.ledger.state import State
from runner.lint.preflight import require_clean
from runner.records.run import RunRecord
from runner.runs.execute import Options
from runner.runs.manual import json_inputs, run_workflow
from runner.security.secrets import load_environment

if TYPE_CHECKING:
    from runner.engine.compiler import Compiled


class LoadedWorkflow:
    def __init__(self, repo: Repo, name: str) -> None:
        self._repo, self._name, self._state = repo, name, State(repo.root)

    def run(self, /, text: str | None = None, **inputs: Any) -> RunRecord:
        """Run it and give the record, whatever its status. The run is in the ledger like any other."""
        given = json_inputs(inputs if text is None else {"text": text, **inputs})
        load_environment(self._repo.root)
        # The files are read again, so that what runs is what the record's commit and a resume will say.
        repo = Repo(self._repo.root, self._repo.environment)
        return run_workflow(self._state, repo, self._name, given, Options())

    def ask(self, /, text: str | None = None, **inputs: Any) -> str:
        """Run it and give the answer. Raises CronographError if there is none."""
        record = self.run(text, **inputs)
        if record.answer is None:
            why = record.error.message if record.error else ""
            raise CronographError(f"The run {record.id} gave no answer. Its status is {record.status}.", why)
        return record.answer

    @functools.cached_property
    def graph(self) -> "Compiled":
        """The compiled LangGraph, to inspect or draw. Its state is not a contract."""
        from runner.engine.compiler import compile_workflow

        return compile_workflow(self._repo.workflow(self._name))


def load_workflow(path: str | os.PathLike[str]) -> LoadedWorkflow:
    """From its file or its folder. Raises CronographError if lint rejects it."""
    given = Path(path).resolve()
    root = find_root(given.parent)
    repo = Repo(root, chosen_environment(root))
    for name, (file, *_) in repo.workflow_paths.items():
        if given in (file.resolve(), repo.own_folder(name)):
            require_clean(repo, workflows=[name])
            return LoadedWorkflow(repo, name)
    raise Refused(f"{path} is not a workflow.", "Give workflows/NAME.yaml, or the folder workflows/NAME.")
