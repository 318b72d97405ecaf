from typing import Any

from runner.kinds.data_types import ITEM, DataType
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import Source, WebSource


class Page(WebSource):
    """Reads a web page's main text as one item, without its menus, comments and footers.

    Scripts are not run. A login page, a challenge page, a PDF and a page with no text are errors.

    `new_only` gives the page whenever it has a text that was not delivered before. The item has no date, so `since`
    never drops it. It has no `url` if the address holds a secret.
    """

    key = "page"
    is_repeatable = True
    example = "{name: Status, page: https://status.example.com/}"

    page: str = declare(WORDS, "The page's URL, or its path in the repo.", "template", "url", "file")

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
