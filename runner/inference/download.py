"""Fetches a model's files from the Hugging Face hub.

The hub's own client starts an interrupted file again from its first byte, so this speaks HTTP itself.
"""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import httpx2

from runner.core.errors import RunError
from runner.inference.hub import HubFile, HubModel, OnProgress
from runner.net.http import certificates

_CONNECT_SECONDS = 5
_SILENCE_SECONDS = 30
_CHUNK_BYTES = 1 << 20


def download(model: HubModel, folder: Path, progress: OnProgress) -> None:
    """Completes the files in `folder`. Their names prove nothing: each is checked against its digest every time."""
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    finished = 0

    def report(size: int) -> None:
        progress(f"Downloading {model.title}", finished + size, model.download_size)

    try:
        with _client(model) as client:
            for file in model.files:
                url = f"{hub}/{model.repo}/resolve/{model.revision}/{file.name}"
                (folder / file.name).parent.mkdir(exist_ok=True)
                if not _complete(client, url, file, folder / file.name, report):
                    raise _failure(model, f"{file.name} does not match its published checksum")
                finished += file.size
    except httpx2.HTTPStatusError as error:
        raise _failure(model, f"the hub answered HTTP {error.response.status_code}") from error
    except (httpx2.UnsupportedProtocol, httpx2.InvalidURL) as error:
        raise _failure(model, "HF_ENDPOINT is not an http or https URL") from error
    except httpx2.HTTPError as error:
        cause = str(error) or type(error).__name__
        raise _failure(model, f"the connection to {httpx2.URL(hub).host} failed ({cause})") from error


def bytes_held(model: HubModel, folder: Path) -> int:
    return sum(_size(folder / file.name) for file in model.files)


def _client(model: HubModel) -> httpx2.Client:
    patience = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or _SILENCE_SECONDS
    try:
        timeout = httpx2.Timeout(float(patience), connect=_CONNECT_SECONDS)
        return httpx2.Client(verify=certificates(), timeout=timeout, follow_redirects=True)
    except (ImportError, OSError, ValueError) as error:
        # The error is not quoted, since a proxy's URL may hold a password.
        reason = "a proxy variable, SSL_CERT_FILE or HF_HUB_DOWNLOAD_TIMEOUT has a value that cannot be used"
        raise _failure(model, reason) from error


def _complete(client: httpx2.Client, url: str, file: HubFile, path: Path, report: Callable[[int], None]) -> bool:
    """Whether the file now matches its digest."""
    # What an earlier attempt left may be damaged, which earns one more try from the first byte.
    for _ in range(2 if _size(path) else 1):
        _resume(client, url, file, path, report)
        with path.open("rb") as data:
            if hashlib.file_digest(data, "sha256").hexdigest() == file.sha256:
                report(file.size)
                return True
        path.unlink()
    return False


def _resume(client: httpx2.Client, url: str, file: HubFile, path: Path, report: Callable[[int], None]) -> None:
    """Picks a broken connection up again for as long as each attempt gets further."""
    while (before := _size(path)) < file.size:
        try:
            _append(client, url, file, path, report)
        except httpx2.TransportError:
            if _size(path) <= before:
                raise
        else:
            return


def _append(client: httpx2.Client, url: str, file: HubFile, path: Path, report: Callable[[int], None]) -> None:
    # A range counts the bytes on the wire, so they must not be compressed.
    headers = {"Accept-Encoding": "identity"}
    if held := _size(path):
        headers["Range"] = f"bytes={held}-"
    with client.stream("GET", url, headers=headers) as response:
        response.raise_for_status()
        with path.open("ab" if response.status_code == httpx2.codes.PARTIAL_CONTENT else "wb") as target:
            report(target.tell())
            for chunk in response.iter_bytes(_CHUNK_BYTES):
                target.write(chunk)
                if target.tell() >= file.size:
                    return
                report(target.tell())


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _failure(model: HubModel, reason: str) -> RunError:
    return RunError(
        "model",
        f"Cannot download the embedded model {model.title}: {reason}.",
        "It needs the network once; run this again and the download carries on.",
    )
