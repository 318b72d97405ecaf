from typing import Any

from runner.kinds.data_types import ITEM, DataType
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import Source, WebSource


class Page(WebSource):
    """A web page's main text, as one item. It is new again when that text changes."""

    key = "page"
    is_repeatable = True
    example = "{name: Status, page: https://status.example.com/}"

    page: str = declare(WORDS, "A URL, or a path in the repo.", "template", "url", "file")

    def item_type(self) -> DataType:
        return ITEM


class Link(Source):
    """The page that an item links to. No file names one: `full_text` asks for it."""

    key = "link"

    link: str
    home: str
    """The address of the item's source."""

    def read(self, context: Any) -> Any:
        return self.behaviour().read_link(self, context)
