"""Adds files to a repo, and keeps account. Nothing that is there is replaced."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from runner.core.errors import Refused
from runner.language.repo import Repo
from runner.language.schemas import FILES, schema_text

Outcome = Literal["wrote", "added to", "kept"]
TEMPLATES = Path(__file__).with_name("templates")


@dataclass
class Changes:
    files: dict[Path, Outcome] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What is left for the user to do or know."""

    def describe(self, root: Path) -> str:
        listing = "\n".join(f"{outcome:<8} {os.path.relpath(path, root)}" for path, outcome in self.files.items())
        return "\n\n".join([listing, *self.notes])


def write_new(files: Mapping[Path, bytes], changes: Changes) -> None:
    """Writes those that are missing, in order, or none if something stands where a folder must go."""
    for folder in {folder for path in files for folder in path.parents}:
        if os.path.lexists(folder) and not folder.is_dir():
            raise Refused(f"{folder} is not a folder, so nothing was written.", "Move it, or use another folder.")
    for path, data in files.items():
        if os.path.lexists(path):
            changes.files[path] = "kept"
        else:
            _create(path, data)
            changes.files[path] = "wrote"


def _create(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(data)
    except BaseException:
        path.unlink()  # the next try would keep the half
        raise


def holds(path: Path, data: bytes) -> bool:
    """Whether the file has this content, whichever line ends git gave it."""
    return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == data.replace(b"\r\n", b"\n")


def schema_files(root: Path) -> dict[Path, bytes]:
    """What the comment on the first line of each YAML file points an editor to."""
    registry = Repo(root).registry
    return {root / "schemas" / f"{kind}.json": schema_text(kind, registry).encode() for kind in FILES}


def template(name: str, /, **values: str) -> str:
    """A blank is `<<name>>`, since Jinja, GitHub and the shell all claim `{` or `$`."""
    return re.sub(r"<<(\w+)>>", lambda blank: values[blank[1]], (TEMPLATES / name).read_text(encoding="utf-8"))
