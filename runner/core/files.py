"""Reading the files that people save, and writing ours so that a crash leaves no half."""

import io
import json
import os
import tempfile
from pathlib import Path


def decode(data: bytes) -> str:
    """UTF-8, or what a byte order mark announces, with `\\n` line ends. Raises UnicodeDecodeError."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()


def read_prose(path: Path) -> str:
    """A Markdown or text file. Prose that is not Unicode is read as Windows-1252."""
    import logging

    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # it takes an empty file for one that it cannot read
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    return io.StringIO(text, newline=None).read()


def is_leftover(name: str) -> bool:
    """What an editor or a merge leaves beside a file. It holds old text, or none."""
    return name.startswith("~$") or name.endswith(("~", ".bak", ".orig", ".rej")) or name[:1] == name[-1:] == "#"


def is_inside(path: Path, folder: Path) -> bool:
    """Whether `path` stays in `folder` once links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # A folder of its own lets the draft be created with the user's umask, not mkstemp's 0600.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        draft = Path(folder) / "draft"
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
