"""Where a source may read: the web, and the repo without its private parts.

A path stays inside the repo, links included. `.env`, `.env.*`, `.envrc`, `.git`, `.venv` and the state folder are never
read. An address that a file names may be private, and so may its redirects: only `policy.hosts` restricts those.
"""

import glob
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from urllib.parse import urldefrag, urlsplit

from runner.content.text import decode_text
from runner.core.environment import variable
from runner.core.files import is_inside
from runner.net import http
from runner.sources.cache import get_if_changed
from runner.sources.context import Context, Surroundings, Unreadable

_URL = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]*://")
_PRIVATE_NAME = re.compile(r"\.(env(\..*|rc)?|git|venv|cronograph)", re.IGNORECASE)
_RETRY_SECONDS = 0.3
_LONGEST_WAIT_SECONDS = 3
"""Limit: A source waits up to {:time} before its one retry. If the server's `Retry-After` asks for longer, the source
fails.
"""


@dataclass(frozen=True)
class Document:
    body: bytes
    label: str
    """The host or the file name."""
    url: str = field(default="", repr=False)
    """Where it was found. Empty for a file."""
    charset: str | None = None
    links: str = field(default="", repr=False)
    """The `Link` header."""

    @property
    def base(self) -> str:
        """What links in it are relative to, without the query, which may hold a key."""
        return self.url.partition("?")[0]

    @property
    def text(self) -> str:
        return decode_text(self.body, self.charset).strip()


def is_url(address: str) -> bool:
    return bool(_URL.match(address))


def origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url.strip())
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return parts.scheme, parts.netloc.rpartition("@")[2].lower().removesuffix(usual_port)


def public_only(context: Context, *homes: str) -> Context:
    """For addresses that a reply named. They and their redirects must be public, or on the host of one of `homes`."""
    return replace(context, private_hosts=[glob.escape(urlsplit(home.strip()).hostname or "") for home in homes])


def load(address: str, headers: Mapping[str, str], context: Context) -> Document:
    """What a URL or a path holds."""
    if is_url(address):
        get = partial(download, address, context=context)
        reply = get_if_changed(get, address, headers, context.surroundings.cache)
        host = urlsplit(reply.url).hostname or ""
        return Document(reply.body, host, urldefrag(reply.url).url, reply.charset, reply.headers.get("link", ""))
    path = locate(address, context)
    if not path.is_file():
        raise Unreadable("it is a folder, not a file" if path.is_dir() else "the file was not found")
    if path.stat().st_size > http.MAX_BYTES:
        raise Unreadable(f"the file is larger than {http.MAX_BYTES / 1e6:g} MB")
    return Document(path.read_bytes(), path.name)


def download(url: str, headers: Mapping[str, str], context: Context, max_bytes: int = http.MAX_BYTES) -> http.Response:
    """A GET, tried once more if that is quick and may help."""
    deadline = context.deadline
    get = partial(
        http.request,
        "GET",
        url,
        headers=headers,
        deadline=deadline,
        allowed_hosts=context.surroundings.allowed_hosts,
        max_bytes=max_bytes,
        public_only=context.private_hosts is not None,
        private_hosts=context.private_hosts or (),
    )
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
    state = [surroundings.cache, Path(variable("CRONOGRAPH_HOME") or surroundings.cache).expanduser()]
    # A daemon's checkout is itself in the state folder.
    return any(is_inside(path, folder) and not is_inside(surroundings.root, folder) for folder in state)
