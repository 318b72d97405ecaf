from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runner.kinds.fields import WORDS, declare
from runner.kinds.target import Target


class File(Target):
    """A file, replaced atomically."""

    key = "file"
    example = "{file: 'briefs/{{ run.date }}.md'}"

    file: str = declare(WORDS, "A relative path lands under `out/` in the state folder.", "template", "destination")

    def address(self, written: dict[str, Any], variables: Mapping[str, Any], out: Path) -> dict[str, Any]:
        return {"file": self.behaviour().place(self.file, variables, out)}
