"""The check that stands before every run."""

from collections.abc import Iterable

from runner.core.errors import CronographError
from runner.language.repo import Repo
from runner.lint.findings import Finding
from runner.lint.formats.text import render
from runner.lint.linter import Linter


class LintFailed(CronographError):
    def __init__(self, repo: Repo, findings: list[Finding]) -> None:
        super().__init__(f"Lint rejects these files.\n\n{render(findings, repo)}".rstrip())
        self.findings = findings


def require_clean(repo: Repo, *, workflows: Iterable[str] = (), schedules: Iterable[str] = ()) -> None:
    """Raises if the settings, these files or any that they use have an error. Other files may be broken."""
    repo.require_environment()
    linter = Linter(repo, reviewing=False)
    needed, schedules = set(workflows), list(schedules)
    for name in needed:
        repo.workflow_path(name)
    for name in schedules:
        repo.schedule_path(name)
        if (schedule := linter.schedule(name)) and schedule.workflow in repo.workflow_paths:
            needed.add(schedule.workflow)
    findings = linter.check(linter.with_mounts(needed), schedules)
    if errors := [finding for finding in findings if finding.severity == "error"]:
        raise LintFailed(repo, errors)
