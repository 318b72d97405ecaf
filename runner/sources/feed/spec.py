from runner.kinds.data_types import ITEM, DataType
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import WebSource


class Feed(WebSource):
    """RSS, Atom or JSON Feed."""

    key = "feed"
    lists_stories = True
    is_repeatable = True
    example = "{name: LWN, feed: https://lwn.net/headlines/rss}"

    feed: str = declare(WORDS, "A URL, or a path in the repo.", "template", "url", "file")

    def item_type(self) -> DataType:
        return ITEM
