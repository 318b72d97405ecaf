"""The items of a run, found by the link or the title that its answer gives them."""

from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from runner.content.items import Item, is_item, item_handle, make_item, page_of
from runner.content.text import folded
from runner.content.values import Value
from runner.records.steps import Step


class StoryItems:
    def __init__(self, steps: Sequence[Step]) -> None:
        self._by_page: dict[str, dict[str, Item]] = {}
        self._by_title: dict[str, Item] = {}
        self._fetched: dict[str, tuple[str, Item]] = {}
        found = [(step, one) for step in steps for one in _titled(step.value) if _is_a_story(one)]
        # A later step's item replaces an earlier one's, since it has the summary.
        for step, one in sorted(found, key=lambda pair: is_item(pair[1])):
            item = one if is_item(one) else make_item(id=one["url"], title="", source="") | one
            self._by_title[_key(item["title"])] = item
            if isinstance(item["url"], str):
                self._by_page.setdefault(_page(item["url"]), {})[_key(item["title"])] = item
            if step.fetched:
                self._fetched.setdefault(item_handle(item), (step.node, item))

    def linked(self, url: str, label: str) -> Item | None:
        """Several items may share a page."""
        sharing = self._by_page.get(_page(url), {})
        return sharing.get(_key(label)) or next(reversed(sharing.values()), None)

    def titled(self, title: str) -> Item | None:
        return self._by_title.get(_key(title)) if _key(title) else None

    def as_fetched(self, items: Sequence[Item]) -> list[tuple[str, Item]]:
        """Each with the fetch node that gave it. What Python or a model made up has none."""
        return [self._fetched[handle] for handle in dict.fromkeys(map(item_handle, items)) if handle in self._fetched]


def _key(title: str) -> str:
    return " ".join(folded(title).split()).rstrip(".:")


def _titled(value: Value) -> Iterator[Item]:
    """Items, and the mappings that a brief shows as items."""
    if (
        isinstance(value, dict)
        and isinstance(value.get("title"), str)
        and (is_item(value) or isinstance(value.get("url"), str))
    ):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _titled(inner)


def _is_a_story(item: Item) -> bool:
    """An event or a row is one only if something was written about it."""
    return "checked" in item or "result" in item or not ("all_day" in item or "row" in item)


def _page(url: str) -> str:
    """The Markdown parser percent-encodes a link."""
    return unquote(page_of(url))
