"""Reading the files that people save, and writing ours so that a crash leaves no half."""

import codecs
import os
import tempfile
from pathlib import Path


def decode(data: bytes) -> str:
    """UTF-8, or what a byte order mark announces, with `\\n` line ends. Raises UnicodeDecodeError."""
    codec = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    return data.decode(codec).replace("\r\n", "\n").replace("\r", "\n")


def read_prose(path: Path) -> str:
    """A Markdown or text file. Prose that is not Unicode is read as Windows-1252."""
    data = path.read_bytes()
    try:
        return decode(data)
    except UnicodeDecodeError:
        return decode(data.decode("cp1252", "replace").encode())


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
