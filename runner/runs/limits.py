"""The budgets that cover a run."""

from runner.language.repo import Repo
from runner.language.schedule import Schedule
from runner.language.workflow import Workflow
from runner.records.budgets import Limit


def limits_of(repo: Repo, workflow: Workflow, schedule: Schedule | None) -> tuple[Limit, ...]:
    """A schedule's days and months are in its own time zone, and all others in the settings'."""
    settings = repo.settings
    zone = settings.zone
    limits = settings.policy.budget.limits("policy", "", zone) + workflow.budget.limits("workflow", workflow.name, zone)
    return limits + (schedule.budget.limits("schedule", schedule.name, schedule.zone(settings)) if schedule else ())
