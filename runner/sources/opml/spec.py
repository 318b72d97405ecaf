from runner.kinds.data_types import ITEM, DataType
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import WebSource


class Opml(WebSource):
    """The feeds that a reader exported. Each is a source of its own, and none is sent the `headers`."""

    key = "opml"
    example = "{opml: https://example.com/feeds.opml}"
    many = True

    opml: str = declare(WORDS, "A URL, or a path in the repo.", "template", "url", "file")

    def item_type(self) -> DataType:
        return ITEM
