"""Hides a run's secrets before it reads them, since an input or a feed may repeat one sooner."""

from runner.language.mounts import family
from runner.language.repo import Repo
from runner.security.secrets import hide_referenced


def hide_secrets_of(repo: Repo, workflow: str, schedule: str | None = None) -> None:
    """Only of the fields in which `${NAME}` is filled in. In any other it is plain text."""
    files = [repo.settings, *family(repo, repo.workflow(workflow)), *([repo.schedule(schedule)] if schedule else [])]
    hide_referenced(text for file in files for role in ("url", "credential") for _, text in file.marked[role])
