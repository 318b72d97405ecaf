from runner.kinds.data_types import ITEM, DataType
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import WebSource


class Opml(WebSource):
    """Reads all the feeds in a list that a feed reader exported.

    Each feed is a source of its own, with its own name, `limit` and warnings. The `headers` are sent only for the list,
    and never to a feed. `${NAME}` is not filled in inside the list. If the list is in the repo, a feed's address may be
    a path relative to it.
    """

    key = "opml"
    example = "{opml: https://example.com/feeds.opml}"
    many = True

    opml: str = declare(WORDS, "The OPML file's URL, or its path in the repo.", "template", "url", "file")

    def item_type(self) -> DataType:
        return ITEM
