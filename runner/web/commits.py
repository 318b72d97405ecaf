"""What a commit's author called it."""

import functools
from pathlib import Path

from runner.base.git import GitError, git
from runner.base.secrets import redact
from runner.web.site import Site


def subject(site: Site, commit: str | None) -> str:
    """Empty if this machine's repository does not have the commit."""
    if not commit or not site.live:
        return ""
    mirror = site.backend.state.mirror
    return _subject(mirror if mirror.is_dir() else site.backend.state.root, commit)


@functools.lru_cache(maxsize=4096)
def _subject(repository: Path, commit: str) -> str:
    try:
        return redact(git(repository, "log", "-1", "--no-show-signature", "--format=%s", commit, "--", timeout=5))
    except GitError:
        return ""
