"""The text files in a `knowledge` tool's folder. A model only picks from these, so no path of its own is opened."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from runner.content.markdown import split_front_matter
from runner.content.text import printable
from runner.content.values import shorten
from runner.core.deadline import Deadline
from runner.core.files import is_inside, is_leftover, read_prose
from runner.kinds.tool import ToolError

MAX_FILES = 5000
"""Limit: A `knowledge` folder may hold {} files and {MAX_CHARACTERS} characters of text. With more, the node fails."""
MAX_FILE_BYTES = 5_000_000
"""Limit: The index of a `knowledge` tool marks a file of more than {:size} as unreadable."""
MAX_CHARACTERS = 20_000_000
_NEVER = ("__pycache__", "node_modules")
_STATED_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    path: str
    title: str
    text: str


@dataclass(frozen=True)
class Contents:
    documents: dict[str, Document]
    left_out: dict[str, str]
    """Path to reason."""


def read_contents(folder: Path, deadline: Deadline) -> Contents:
    folder, contents, size = folder.resolve(), Contents({}, {}), 0
    for count, file in enumerate(_files(folder), 1):
        deadline.check()
        path = printable(unicodedata.normalize("NFC", file.relative_to(folder).as_posix()))
        try:
            text = _read(file, folder)
        except ToolError as reason:
            contents.left_out[path] = str(reason)
        else:
            contents.documents[path] = Document(path, _title(text), text)
            size += len(text)
        if count > MAX_FILES or size > MAX_CHARACTERS:
            raise ToolError(f"Its folder holds over {MAX_FILES:,} files or {MAX_CHARACTERS / 1e6:g} MB of text.")
    return contents


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NEVER)
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted(files + links) if name[0] != "." and not is_leftover(name))


def _read(file: Path, folder: Path) -> str:
    if not is_inside(file, folder):
        raise ToolError("it links out of the folder")
    if any(part.startswith(".") for part in Path(os.path.realpath(file)).relative_to(folder).parts):
        raise ToolError("it links to a hidden file")
    try:
        if not file.is_file():
            raise ToolError("it is not a file")
        if file.stat().st_size > MAX_FILE_BYTES:
            raise ToolError(f"it is larger than {MAX_FILE_BYTES / 1e6:g} MB")
        text = read_prose(file)
    except OSError as error:
        raise ToolError((error.strerror or "it cannot be read").lower()) from None
    if "\0" in text or text.startswith("%PDF-"):
        raise ToolError("it is not text")
    return text


def _title(text: str) -> str:
    """The front matter's `title`, else the first line with a word in it."""
    front, text = split_front_matter(text)
    if stated := _STATED_TITLE.search(front):
        return shorten(stated[1].strip(" \t\"'"), 100)
    lines = (line.strip() for line in text[:5000].splitlines())
    worded = (line for line in lines if re.search(r"[^\W_]", line) and not line.startswith(("<!--", "![", "[![")))
    return shorten(re.sub(r"^#+\s+|\s#+$", "", next(worded, "")[:300]), 100)
