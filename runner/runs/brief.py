"""Which of a run's outputs is its schedule's brief."""

from collections.abc import Mapping

from runner.content.values import Value, as_text
from runner.language.repo import Repo


def brief_outputs(repo: Repo, schedule_name: str, answered_at: str) -> list[str]:
    """The answer's output, then those that targets name, without any that has `deliver: false`."""
    schedule = repo.schedule(schedule_name)
    nodes = repo.workflow(schedule.workflow).nodes
    names = [answered_at, *(target.output for target in schedule.deliver if target.output)]
    return [name for name in names if name in nodes and nodes[name].delivers()]


def first_reached(names: list[str], outputs: Mapping[str, Value]) -> str:
    """Empty if none was."""
    return next((as_text(outputs[name]) for name in names if name in outputs), "")
