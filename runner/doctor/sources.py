"""Whether a workflow's sources can be read. Nothing that is read counts as seen."""

from collections.abc import Iterator, Mapping

from runner.content.values import Value, plural
from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.core.times import now
from runner.doctor.result import Result
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.ledger.state import State
from runner.nodes.fetch.filling import each_source, fill_in
from runner.runs.pin import Pin
from runner.sources.context import Surroundings
from runner.sources.reader import read_sources

_SECONDS = 60


def check_sources(state: State, repo: Repo, workflow: Workflow, given: Mapping[str, Value]) -> Iterator[Result]:
    inputs = {name: schema["default"] for name, schema in workflow.inputs.items() if "default" in schema} | dict(given)
    facts = {"id": "doctor", "date": f"{now():%Y-%m-%d}", "time": f"{now():%H:%M}", "schedule": "", "commit": ""}
    for name in [name for name, node in workflow.nodes.items() if node.reads_sources]:
        try:
            entries = fill_in(workflow.data["nodes"][name], {"inputs": inputs, "run": facts}, repo.registry).sources
        except RunError as error:
            only_in_a_run = error.kind == "template" and workflow.inputs.keys() - inputs.keys()
            message = "It depends on an input that only a run has." if only_in_a_run else str(error)
            yield Result("warning" if only_in_a_run else "error", "source", f"{workflow.name}/{name}", message)
            continue
        history = Pin.of_working_tree(repo).history(state)
        readings = read_sources(
            [entry.source for entry in entries if entry.source],
            folder=workflow.folder,
            since=None,
            deadline=Deadline().within(_SECONDS, "The check"),
            surroundings=Surroundings(repo.root, state.cache, history, repo.settings.policy.hosts, lambda *_: []),
        )
        for entry, reading in each_source(entries, readings):
            if reading.error:
                yield Result("error", "source", entry.label, f"It cannot be read: {reading.error}.")
            elif reading.warnings:
                yield Result("warning", "source", entry.label, f"It was read in part: {'; '.join(reading.warnings)}.")
            elif reading.feeds:
                yield Result("ok", "source", entry.label, f"It has {plural(len(reading.feeds), 'feed')}.")
            elif entry.source and entry.source.key != "runs":
                yield Result("ok", "source", entry.label, f"It has {plural(len(reading.items), 'item')}.")
