"""Groups items into stories, and finds a story among earlier ones, in time that grows as the items do."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from runner.content.items import page_of
from runner.core.times import parse_time
from runner.nodes.rank.titles import Title, likeness, numbers_differ
from runner.records.stories import Report

_RAREST_WORDS = 6
_PER_KEY = 6
_CANDIDATES = 6
_TITLES_PER_STORY = 8
_NEXT_EDITION = timedelta(hours=20)


class Clue(NamedTuple):
    """A report, made ready to compare."""

    report: Report
    page: str | None
    title: Title


def clues_of(reports: Sequence[Report]) -> list[Clue]:
    """Give it one run's reports together. A page that a source gives for many entries tells none of them apart."""
    clues = [Clue(report, page := report.url and page_of(report.url), _title(report, page)) for report in reports]
    entries: dict[Hashable, dict[str, Title]] = defaultdict(dict)
    for clue in clues:
        entries[clue.report.source, clue.page][clue.report.title] = clue.title
    return [
        clue._replace(page=None) if _is_a_listing(entries[clue.report.source, clue.page]) else clue for clue in clues
    ]


def _title(report: Report, page: str | None) -> Title:
    return Title(report.title, f"{report.source} {(page or '').partition('/')[0]}")


def _is_a_listing(titles: dict[str, Title]) -> bool:
    """As a changelog or a podcast's home is. Two titles may be one article that was renamed."""
    return len(titles) > 2 or (len(titles) == 2 and numbers_differ(*titles.values()))


class Index:
    """Stories by number. A title is compared only with the few that share most pairs of its rarest words."""

    def __init__(self, everything: Iterable[Clue]) -> None:
        """`everything` holds all that will be added or looked for."""
        self._counts = Counter(key for clue in everything for key in clue.title.keys)
        self._by_page: dict[str, int] = {}
        self._by_key: dict[Hashable, list[int]] = defaultdict(list)
        self._clues: dict[int, list[Clue]] = defaultdict(list)

    def add(self, story: int, clues: Iterable[Clue]) -> None:
        for clue in clues:
            if clue.page:
                self._by_page.setdefault(clue.page, story)
            if len(self._clues[story]) < _TITLES_PER_STORY:
                self._clues[story].append(clue)
                for key in self._keys(clue.title):
                    self._by_key[key].append(story)

    def find(self, clues: Sequence[Clue], apart: Callable[[Report, Report], bool] | None = None) -> int | None:
        """The story that they belong to. `apart` says which reports differ although their titles do not."""
        if pages := [self._by_page[clue.page] for clue in clues if clue.page in self._by_page]:
            return min(pages)
        clues = clues[:_TITLES_PER_STORY]
        hits = Counter(
            story for clue in clues for key in self._keys(clue.title) for story in self._by_key.get(key, [])[-_PER_KEY:]
        )
        scores = {story: self._score(story, clues, apart) for story, _ in hits.most_common(_CANDIDATES)}
        return max((story for story in scores if scores[story]), key=lambda one: (scores[one], -one), default=None)

    def _score(self, story: int, clues: Sequence[Clue], apart: Callable[[Report, Report], bool] | None) -> float:
        """Without its vetoes, a vague title would bridge two stories."""
        best = 0.0
        for ours, theirs in itertools.product(clues, self._clues[story]):
            if numbers_differ(ours.title, theirs.title) or (apart and apart(ours.report, theirs.report)):
                return 0
            best = max(best, likeness(ours.title, theirs.title))
        return best

    def _keys(self, title: Title) -> Iterator[Hashable]:
        if title.keys:
            yield title.keys, title.numbers
        shared = sorted((count, key) for key in title.keys if (count := self._counts[key]) > 1)
        yield from itertools.combinations([key for _, key in shared[:_RAREST_WORDS]], 2)


def merge(clues: Sequence[Clue]) -> list[list[int]]:
    """The places of each story's clues. Stories and places are in the order given."""
    pages: dict[Hashable, list[int]] = defaultdict(list)
    for place, clue in enumerate(clues):
        pages[clue.page or place].append(place)
    index = Index(clues)
    stories: dict[int, list[int]] = defaultdict(list)
    for places in pages.values():
        group = [clues[place] for place in places]
        story = index.find(group, _are_two_editions)
        story = len(stories) if story is None else story
        stories[story] += places
        index.add(story, group)
    return [sorted(places) for places in stories.values()]


def has_one_heading(one: Report, other: Report) -> bool:
    """A column that a source runs under the same title every day is new each time."""
    return (one.source, one.title) == (other.source, other.title)


def _are_two_editions(one: Report, other: Report) -> bool:
    if not (has_one_heading(one, other) and one.published and other.published):
        return False
    return abs(parse_time(one.published) - parse_time(other.published)) >= _NEXT_EDITION
