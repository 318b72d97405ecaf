from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runner.kinds.fields import WORDS, declare
from runner.kinds.target import Target


class File(Target):
    """Saves the message in a file.

    An existing file is replaced in one step, so a reader never sees half of it.

    No value in the path's template can lead it out of the folder that the path spells.
    """

    key = "file"
    example = "{file: 'briefs/{{ run.date }}.md'}"

    file: str = declare(
        WORDS, "The file's path. A relative path lands under `out/` in the state folder.", "template", "destination"
    )

    def address(self, written: dict[str, Any], variables: Mapping[str, Any], out: Path) -> dict[str, Any]:
        return {"file": self.behaviour().place(self.file, variables, out)}
