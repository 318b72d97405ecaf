from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare
from runner.kinds.tool import Tool


class Knowledge(Tool):
    """A folder of text files. The model calls `NAME_index`, `NAME_search` and `NAME_read`."""

    type = "knowledge"
    example = "{type: knowledge, path: handbook}"

    path: str = declare(WORDS, "A folder in the repo.", "folder")

    def effects(self) -> Effects:
        return Effects(private_data=True)
