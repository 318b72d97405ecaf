"""The paths that a file names."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from runner.kinds.fields import KeyPath, Role, is_template
from runner.language.file import File

PATH_ROLES: tuple[Role, ...] = ("file", "folder", "glob", "function")
_NOT_A_PATH = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://|[\w.-]+@[\w.-]+:|.*\$\{")
_TEMPLATE = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)


@dataclass(frozen=True)
class Reference:
    at: KeyPath
    role: Role
    written: str
    path: Path
    """For a glob, the folder above its first wildcard."""
    function: str = ""


def references(file: File) -> Iterator[Reference]:
    """URLs are left out, and so are templates, whose paths are checked when they are known."""
    for role in PATH_ROLES:
        for at, written in file.marked[role]:
            if is_template(written) or _NOT_A_PATH.match(written):
                continue
            text = written.replace("\0", "\ufffd")
            if role == "function":
                name, _, function = text.rpartition(":")
                yield Reference(at, role, written, file.folder / name, function)
            elif role == "glob" and not set(text) & set("*?["):
                yield Reference(at, "file", written, file.folder / text)
            elif role == "glob":
                folders = PurePosixPath(text).parts[:-1]
                fixed = itertools.takewhile(lambda part: not set(part) & set("*?["), folders)
                yield Reference(at, role, written, file.folder.joinpath(*fixed))
            else:
                yield Reference(at, role, written, file.folder / text)


def delivered_files(file: File) -> Iterator[tuple[KeyPath, str, str]]:
    """The path of each `file` that a schedule delivers to: as it is written, and with a word for each template."""
    for at, written in file.marked["destination"]:
        if at[0] == "deliver":
            yield at, written, _TEMPLATE.sub("x", written)
