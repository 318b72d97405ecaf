from runner.kinds.data_types import ITEM, UNKNOWN, DataType
from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import Source


class Files(Source):
    """Text files, one item each."""

    key = "files"
    is_repeatable = True
    example = "{files: handbook/*.md}"

    files: str = declare(WORDS, "A glob. `**` crosses folders.", "template", "glob")

    def item_type(self) -> DataType:
        return ITEM.with_fields(path=UNKNOWN)

    def effects(self) -> Effects:
        return Effects(private_data=True)
