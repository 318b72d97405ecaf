"""Replies that are kept for conditional requests. Losing one costs a download and nothing else."""

import hashlib
import html
import json
import os
import re
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from runner.content.items import digest
from runner.content.text import decode_text
from runner.core.files import write_atomically
from runner.net.http import HttpError, Response
from runner.security.secrets import redact_error

MAX_BYTES = 200_000_000
"""Limit: Sources keep up to {MAX_REPLIES} replies, of {:size} in all, to ask whether they have changed. Those that were
used longest ago are dropped first.
"""
MAX_REPLIES = 5_000
_ASKED_WITH = {"etag": "if-none-match", "last-modified": "if-modified-since"}
# For keys that no `${NAME}` supplied, such as those of the private feeds in an OPML file.
_URL_WITH_KEY = re.compile(r"(?:key|token|secret|password|auth)=[\w%-]|://[^\s/:@\"<]{1,200}:[^\s/@\"<]{1,200}@")


def get_if_changed(
    get: Callable[[Mapping[str, str]], Response], url: str, headers: Mapping[str, str], cache: Path
) -> Response:
    """`get` takes the headers to send. A 304 comes back as the reply that it stands for."""
    file = cache / "http" / digest(json.dumps([url, sorted(headers.items())]))
    kept = _recall(file)
    conditions = {asked: kept.headers[given] for given, asked in _ASKED_WITH.items() if kept and given in kept.headers}
    reply = get({**headers, **conditions})
    if reply.status == 304 and kept:
        if kept.url == digest(reply.url):
            return replace(kept, url=reply.url, headers={**kept.headers, **reply.headers})
        reply = get(headers)  # a redirect now leads elsewhere, and the conditions were not about that page
    if reply.status == 304:
        raise HttpError("HTTP 304", status=304)
    with suppress(OSError):
        _keep(file, reply)
    return reply


def _recall(file: Path) -> Response | None:
    """Its `url` is a digest."""
    try:
        checksum, _, content = file.read_bytes().partition(b"\n")
        os.utime(file)
    except OSError:
        return None
    if checksum != _checksum(content):
        return None
    head, _, body = content.partition(b"\n")
    url, headers, charset = json.loads(head)
    return Response(200, url, headers, body, charset)


def _keep(file: Path, reply: Response) -> None:
    headers = {name: reply.headers[name] for name in (*_ASKED_WITH, "link") if reply.headers.get(name)}
    if headers.get("last-modified") == reply.headers.get("date"):
        headers.pop("last-modified", None)  # it could change again within that second
    head = json.dumps([digest(reply.url), headers, reply.charset])
    useful = headers.keys() & _ASKED_WITH and "no-store" not in reply.headers.get("cache-control", "").lower()
    if useful and not _holds_a_secret(head + decode_text(reply.body, reply.charset)):
        content = head.encode() + b"\n" + reply.body
        write_atomically(file, _checksum(content) + b"\n" + content)
    else:
        file.unlink(missing_ok=True)


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _holds_a_secret(text: str) -> bool:
    """Feeds and APIs often repeat the request, in a link to themselves or to the next page."""
    forms = [text, html.unescape(text).replace("\\/", "/")]
    return any(redact_error(form) != form for form in forms) or bool(_URL_WITH_KEY.search(forms[1].lower()))


def trim(cache: Path) -> None:
    """Drops what was used longest ago. Another process may be doing the same."""
    found = []
    with suppress(OSError):
        for path in (cache / "http").iterdir():
            with suppress(OSError):
                found.append((path.stat(), path))
    total = 0
    for count, (stat, path) in enumerate(sorted(found, key=lambda pair: -pair[0].st_mtime), 1):
        total += stat.st_size
        if count > MAX_REPLIES or total > MAX_BYTES:
            with suppress(OSError):
                (shutil.rmtree if path.is_dir() else os.unlink)(path)  # a crash leaves a draft's folder
