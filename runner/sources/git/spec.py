from runner.kinds.data_types import ITEM, UNKNOWN, DataType
from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import Source


class Git(Source):
    """Reads the commits of a git repository.

    An item's `title` is the commit's subject and its `text` is the body. Its `url` is the commit's page if the
    remote is on GitHub, GitLab, Codeberg or Bitbucket.

    A folder in the repo gives the commits that changed that folder. A URL is fetched without the contents of its files,
    which needs git 2.31 or later. The URL is not stored, and under `policy.hosts` no redirect is followed.
    """

    key = "git"
    example = "{git: .., ref: main}"

    git: str = declare(WORDS, "A repository's URL, or a folder in the repo.", "template", "url", "folder")
    ref: str = declare(WORDS, "A branch, tag or commit. `HEAD` is the run's own commit.", "template", default="HEAD")

    def item_type(self) -> DataType:
        return ITEM.with_fields(author=UNKNOWN, short_sha=UNKNOWN)

    def effects(self) -> Effects:
        """Anyone may have written the commits of another repository."""
        return Effects(outside_text=any(sign in self.git for sign in ":{"))
