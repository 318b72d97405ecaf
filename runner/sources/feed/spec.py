from runner.kinds.data_types import ITEM, DataType
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import WebSource


class Feed(WebSource):
    """Reads an RSS, Atom or JSON feed.

    Common faults, such as a bare `&` or HTML in a title, are repaired, and a broken item does not spoil the others.
    Relative links are made absolute. An item with no title takes the start of its text, and one with no id takes its
    link.

    A time with no zone is taken as UTC. A date that could mean two days, such as `01/02/2027`, counts as no date. If
    `since` keeps an item because its date cannot be read, the run has a warning. Months are read in English and 22
    other languages.

    The encoding is taken from a byte order mark, or else from the server's label, or else from the feed's own, and is
    guessed only if there is none. Entities that a feed defines for itself are not expanded.
    """

    key = "feed"
    lists_stories = True
    is_repeatable = True
    example = "{name: LWN, feed: https://lwn.net/headlines/rss}"

    feed: str = declare(WORDS, "The feed's URL, or its path in the repo.", "template", "url", "file")

    def item_type(self) -> DataType:
        return ITEM
