"""Hides a run's secrets before it reads them, since an input or a feed may repeat one sooner."""

from runner.core.environment import environment
from runner.language.mounts import family
from runner.language.repo import Repo
from runner.security.secrets import REFERENCE, hide


def hide_secrets_of(repo: Repo, workflow: str, schedule: str | None = None) -> None:
    """Only of the fields in which `${NAME}` is filled in. In any other it is plain text."""
    files = [repo.settings, *family(repo, repo.workflow(workflow)), *([repo.schedule(schedule)] if schedule else [])]
    texts = (text for file in files for role in ("url", "credential") for _, text in file.marked[role])
    for name in {name for text in texts for name in REFERENCE.findall(text)}:
        hide(name, environment().get(name, ""))
