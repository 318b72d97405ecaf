"""Where a source may read: the web, and the repo without its private parts."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from runner.base import http
from runner.base.files import is_inside
from runner.sources.context import Context, Surroundings, Unreadable

_URL = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]*://")
_PRIVATE_NAME = re.compile(r"\.(env(\..*|rc)?|git|venv|cronograph)", re.IGNORECASE)
_RETRY_SECONDS = 0.3
_LONGEST_WAIT_SECONDS = 3


@dataclass(frozen=True)
class Document:
    body: bytes
    label: str
    """The host or the file name."""
    base: str = field(default="", repr=False)
    """What links in it are relative to, with no credentials or query. Empty for a file."""
    charset: str | None = None


def is_url(address: str) -> bool:
    return bool(_URL.match(address))


def load(address: str, headers: Mapping[str, str], context: Context) -> Document:
    """What a URL or a path holds."""
    if is_url(address):
        reply = download(address, headers, context)
        url = urlsplit(reply.url)
        return Document(reply.body, url.hostname or "", url._replace(query="", fragment="").geturl(), reply.charset)
    path = locate(address, context)
    if not path.is_file():
        raise Unreadable("it is a folder, not a file" if path.is_dir() else "the file was not found")
    if path.stat().st_size > http.MAX_BYTES:
        raise Unreadable(f"the file is larger than {http.MAX_BYTES / 1e6:g} MB")
    return Document(path.read_bytes(), path.name)


def download(url: str, headers: Mapping[str, str], context: Context) -> http.Response:
    """A GET, tried once more if that is quick and may help."""
    deadline, hosts = context.deadline, context.surroundings.allowed_hosts
    get = partial(http.request, "GET", url, headers=headers, deadline=deadline, allowed_hosts=hosts)
    try:
        return get()
    except http.HttpError as error:
        pause = max(error.retry_after, _RETRY_SECONDS)
        hopeless = not error.transient or error.unreachable or error.kind == "timeout"
        if hopeless or pause > min(_LONGEST_WAIT_SECONDS, deadline.remaining):
            raise
    deadline.sleep(pause)
    return get()


def locate(relative: str, context: Context) -> Path:
    """The real path, which need not exist."""
    if "\0" in relative:
        raise Unreadable("the path is not valid")
    path = Path(os.path.realpath(context.folder / relative))
    if not is_inside(path, context.surroundings.root):
        raise Unreadable("the path leaves the repo")
    if is_private(path, context.surroundings):
        raise Unreadable("the path is private: .env, .git, .venv and the state folder are never read")
    return path


def in_repo(path: Path, surroundings: Surroundings) -> Path:
    """The real path relative to the root, for a path that is inside it."""
    return Path(os.path.realpath(path)).relative_to(os.path.realpath(surroundings.root))


def is_private(path: Path, surroundings: Surroundings) -> bool:
    if any(map(_PRIVATE_NAME.fullmatch, in_repo(path, surroundings).parts)):
        return True
    state = [surroundings.cache, Path(os.environ.get("CRONOGRAPH_HOME") or surroundings.cache).expanduser()]
    # A daemon's checkout is itself in the state folder.
    return any(is_inside(path, folder) and not is_inside(surroundings.root, folder) for folder in state)
