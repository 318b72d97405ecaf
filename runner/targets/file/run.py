import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runner.core.disk import full_disk_hint
from runner.core.errors import CronographError
from runner.core.files import is_inside, write_atomically
from runner.kinds.target import Message, Undelivered
from runner.language.templates import render_text
from runner.targets.file.spec import File


def place(written: str, variables: Mapping[str, Any], out: Path) -> str:
    """The path with its template filled in. No value can lead it out of the folder that the file spells."""
    path = render_text(written, variables)
    folder = re.split(r"\{[{%]", written)[0].rpartition("/")
    fixed = out / os.path.expanduser(folder[0] + folder[1])  # noqa: PTH111 - Path's raises on an unknown user
    path = os.path.expanduser(path) if written.startswith("~") else path  # noqa: PTH111
    within = fixed if written.startswith(("/", "~")) else out
    if (
        "\0" in path
        or not is_inside(out / path, fixed)
        or not is_inside(out / path, within)
        or is_inside(fixed, out / path)
    ):
        raise CronographError(f"The path {path!r} does not name a file inside {within if within is out else fixed}.")
    return path


def send(target: File, message: Message) -> str:
    """`target.file` is what `place` gave."""
    path = message.out / target.file
    try:
        write_atomically(path, f"{message.text.rstrip()}\n".encode())
    except OSError as error:
        raise Undelivered(
            f"Cannot write {path}: {error.strerror}. {full_disk_hint(path.parent, error)}".rstrip()
        ) from error
    return str(path)
