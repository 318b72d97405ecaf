"""The budgets that cover a run."""

from runner.base.budgets import Limit
from runner.spec.repo import Repo
from runner.spec.schedule import Schedule
from runner.spec.workflow import Workflow


def limits_of(repo: Repo, workflow: Workflow, schedule: Schedule | None) -> tuple[Limit, ...]:
    """A schedule's days and months are in its own time zone, and all others in the settings'."""
    settings = repo.settings
    zone = settings.zone
    limits = settings.policy.budget.limits("policy", "", zone) + workflow.budget.limits("workflow", workflow.name, zone)
    return limits + (schedule.budget.limits("schedule", schedule.name, schedule.zone(settings)) if schedule else ())
