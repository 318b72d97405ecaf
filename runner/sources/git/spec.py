from runner.kinds.data_types import ITEM, UNKNOWN, DataType
from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import Source


class Git(Source):
    """The commits of a repository."""

    key = "git"
    example = "{git: .., ref: main}"

    git: str = declare(WORDS, "A URL, or a folder in the repo, whose commits are read.", "template", "url", "folder")
    ref: str = declare(WORDS, "A branch, tag or commit. `HEAD` is the run's own commit.", "template", default="HEAD")

    def item_type(self) -> DataType:
        return ITEM.with_fields(author=UNKNOWN, short_sha=UNKNOWN)

    def effects(self) -> Effects:
        """Anyone may have written the commits of another repository."""
        return Effects(outside_text=any(sign in self.git for sign in ":{"))
