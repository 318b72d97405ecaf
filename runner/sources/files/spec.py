from runner.kinds.data_types import ITEM, UNKNOWN, DataType
from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import Source


class Files(Source):
    """Reads the text files that match a pattern, and makes an item of each.

    An item's `title` is the file's first heading, or else its name. Its `text` leaves out front matter, and its `path`
    is relative to the repo's root. It has no date. `new_only` gives a file again when it is edited.

    Hidden files and editors' backups are left out unless the pattern asks for them. A pattern that matches nothing is
    an error.
    """

    key = "files"
    is_repeatable = True
    example = "{files: handbook/*.md}"

    files: str = declare(WORDS, "A glob pattern, in which `**` crosses folders.", "template", "glob")

    def item_type(self) -> DataType:
        return ITEM.with_fields(path=UNKNOWN)

    def effects(self) -> Effects:
        return Effects(private_data=True)
