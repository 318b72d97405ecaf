"""What the pages tell of a commit: what its author called it, and how often it fires a schedule."""

import functools
from pathlib import Path

import yaml

from runner.git.program import GitError, git
from runner.kinds.registry import loaded
from runner.language.ceiling import Ceiling
from runner.language.document import Document
from runner.language.monthly import schedule_ceiling
from runner.language.repo import SUFFIXES
from runner.language.schedule import Family, Schedule
from runner.language.validation import check_declared
from runner.language.views import entries_of, has_entries, schedule_view
from runner.language.yaml_tree import Fault, TreeBuilder
from runner.security.secrets import redact
from runner.web.site import Site

_MONTH_DAYS = 31


def subject(site: Site, commit: str | None) -> str:
    """Empty if this machine's repository does not have the commit."""
    return _subject(_repository(site), commit) if commit and site.live else ""


def slots_a_day(site: Site, schedule: str, commit: str | None) -> float | None:
    """On average over its busiest month. None if this machine's repository does not have the commit."""
    if not commit or not site.live:
        return None
    repository = _repository(site)
    files = _schedule_files(repository, commit, Path(site.live.pin.prefix, "schedules").as_posix())
    for stem, entry in ((schedule, None), schedule.rpartition(".")[::2]):
        if blob := next(filter(None, (files.get(stem + suffix) for suffix in SUFFIXES)), None):
            return _slots_a_day(repository, blob, entry, site.live.repo.environment)
    return None


def _repository(site: Site) -> Path:
    mirror = site.backend.state.mirror
    return mirror if mirror.is_dir() else site.backend.state.root


@functools.lru_cache(maxsize=4096)
def _subject(repository: Path, commit: str) -> str:
    try:
        return redact(git(repository, "log", "-1", "--no-show-signature", "--format=%s", commit, "--", timeout=5))
    except GitError:
        return ""


@functools.lru_cache(maxsize=4096)
def _schedule_files(repository: Path, commit: str, folder: str) -> dict[str, str]:
    """Each name with its blob's id, so that a file is read once however many commits have it."""
    try:
        listed = git(repository, "ls-tree", "-z", "--full-tree", f"{commit}:{folder}", timeout=5)
    except GitError:
        return {}
    entries = (entry.partition("\t") for entry in listed.split("\0") if entry)
    return {name: facts.split()[2] for facts, _, name in entries}


@functools.lru_cache(maxsize=4096)
def _slots_a_day(repository: Path, blob: str, entry: str | None, environment: str | None) -> float | None:
    whole = _document(repository, blob)
    if not whole or (entry not in entries_of(whole) if entry else has_entries(whole)):
        return None
    try:
        return schedule_ceiling(Schedule.of("", schedule_view(whole, entry, environment)), Ceiling()).runs / _MONTH_DAYS
    except ValueError:
        return None


@functools.lru_cache(maxsize=64)
def _document(repository: Path, blob: str) -> Document | None:
    try:
        text = git(repository, "cat-file", "blob", blob, timeout=5)
        whole = Document(Path(), text, TreeBuilder(text).document().value)
    except (GitError, Fault, yaml.YAMLError):
        return None
    # A run by hand may have had a working tree that mended it.
    return None if check_declared(Family if has_entries(whole) else Schedule, whole.data, loaded()) else whole
