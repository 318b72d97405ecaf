import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from runner.content.items import Item, make_item
from runner.content.text import clip, without_controls
from runner.git.program import GitError, git
from runner.records.reading import Reading
from runner.sources.context import Context, Unreadable
from runner.sources.git.remote import Remote, fetch, parse_remote, seconds_left
from runner.sources.git.spec import Git
from runner.sources.places import in_repo, is_url, locate
from runner.sources.text import MAX_TEXT, MAX_TITLE

MAX_COMMITS = 1_000
"""Limit: A `git` source reads the newest {} commits."""
_FIELDS = ("%H", "%ct", "%aN", "%s", "%b")
_YEAR_10000 = 253_402_300_800


@dataclass(frozen=True)
class _Commits:
    repository: Path
    tip: str
    label: str
    remote: Remote | None
    folder: str | None = None
    bare: bool = False


def read(source: Git, context: Context) -> Reading:
    if remote := parse_remote(source.git):
        repository, tip = fetch(remote, source.ref, MAX_COMMITS, context)
        commits = _Commits(repository, tip, remote.host, remote, bare=True)
    elif is_url(source.git):
        raise Unreadable("the URL is not that of a repository over https, http, ssh or git")
    else:
        commits = _local(source, context)
    pages = commits.remote.commit_pages if commits.remote else None
    return Reading([_item(fields, source.name or commits.label, pages) for fields in _log(commits, context)])


def _local(source: Git, context: Context) -> _Commits:
    path, history = locate(source.git, context), context.surroundings.history
    if not path.is_dir():
        raise Unreadable("the folder was not found")
    inner = in_repo(path, context.surroundings)
    nested = next((up for up in [path, *path.parents][: len(inner.parts)] if (up / ".git").exists()), None)
    if nested:
        repository, head, folder = nested, "HEAD", path.relative_to(nested).as_posix() if path != nested else None
    elif history:
        repository, head = history.repository, history.commit
        folder = history.prefix + inner.as_posix() if inner.parts else None
    else:
        raise Unreadable("there is no git history: the folder is not in a repository that has a commit")
    ref = re.sub(r"^HEAD(?=$|[~^])", head, source.ref)
    try:
        tip = git(repository, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    except GitError as error:
        if "exit code 1" not in error.message:
            raise
        raise Unreadable("it has no commit yet" if ref == "HEAD" else "the ref was not found") from None
    origin = git(repository, "config", "--default=", "--get", "remote.origin.url")
    return _Commits(repository, tip, inner.name or "commits", parse_remote(origin), folder)


def _log(commits: _Commits, context: Context) -> list[list[str]]:
    # Unlike `log`, `rev-list` reads none of the user's settings for how commits are shown.
    listing = git(
        commits.repository,
        *(["--git-dir=."] if commits.bare else []),
        *("rev-list", f"--max-count={MAX_COMMITS}", "--encoding=UTF-8", f"--format=%x00{'%x00'.join(_FIELDS)}%x00"),
        *([f"--max-age={max(0, int(context.since.timestamp()))}"] if context.since else []),
        *(commits.tip, "--"),
        *([f":(top,literal){commits.folder}"] if commits.folder else []),
        timeout=seconds_left(context),
    ).split("\0")
    return [listing[start : start + len(_FIELDS)] for start in range(1, len(listing), len(_FIELDS) + 1)]


def _item(fields: list[str], source: str, pages: str | None) -> Item:
    sha, time, author, subject, body = fields
    return make_item(
        id=sha,
        title=clip(subject, MAX_TITLE) or sha[:7],
        source=source,
        url=pages + sha if pages else None,
        published=datetime.fromtimestamp(int(time), UTC) if time.isdigit() and int(time) < _YEAR_10000 else None,
        text=clip(body.replace("\r\n", "\n"), MAX_TEXT),
    ) | {"author": without_controls(author), "short_sha": sha[:7]}
