"""Groups items into stories, and finds a story among earlier ones, in time that grows as the items do."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from runner.content.items import page_of
from runner.core.times import parse_time
from runner.nodes.rank.titles import Title, contradict, likeness, name_others, numbers_differ
from runner.records.stories import Report

if TYPE_CHECKING:
    from runner.nodes.rank.meaning import Meanings

_RAREST_WORDS = 6
_PER_KEY = 6
_CANDIDATES = 6
TITLES_PER_STORY = 8
_NEXT_EDITION = timedelta(hours=20)


class Clue(NamedTuple):
    """A report, made ready to compare."""

    report: Report
    page: str | None
    title: Title
    site: tuple[str, str] | None
    """Its source and its link's host."""


def clues_of(reports: Sequence[Report]) -> list[Clue]:
    """Give it one run's reports together. A page that a source gives for many entries tells none of them apart."""
    clues = list(map(_clue, reports))
    entries: dict[Hashable, dict[str, Title]] = defaultdict(dict)
    for clue in clues:
        entries[clue.report.source, clue.page][clue.report.title] = clue.title
    return [
        clue._replace(page=None) if _is_a_listing(entries[clue.report.source, clue.page]) else clue for clue in clues
    ]


def _clue(report: Report) -> Clue:
    page = report.url and page_of(report.url)
    host = (page or "").partition("/")[0]
    return Clue(report, page, Title(report.title, f"{report.source} {host}"), (report.source, host) if host else None)


def _is_a_listing(titles: dict[str, Title]) -> bool:
    """As a changelog or a podcast's home is. Two titles may be one article that was renamed."""
    return len(titles) > 2 or (len(titles) == 2 and numbers_differ(*titles.values()))


class Index:
    """Stories by number. A title is compared only with the few that share its rarest words, or are near in meaning."""

    def __init__(self, everything: Iterable[Clue], meanings: "Meanings | None", *, is_past: bool = False) -> None:
        """`everything` holds all that will be added or looked for."""
        self._meanings, self._is_past = meanings, is_past
        self._counts = Counter(key for clue in everything for key in clue.title.keys)
        self._by_page: dict[str, int] = {}
        self._by_key: dict[Hashable, list[int]] = defaultdict(list)
        self._clues: dict[int, list[Clue]] = defaultdict(list)

    def add(self, story: int, clues: Iterable[Clue]) -> None:
        for clue in clues:
            if clue.page:
                self._by_page.setdefault(clue.page, story)
            if len(self._clues[story]) < TITLES_PER_STORY:
                self._clues[story].append(clue)
                for key in self._keys(clue.title):
                    self._by_key[key].append(story)

    def find(
        self, clues: Sequence[Clue], near: Iterable[int], apart: Callable[[Report, Report], bool] | None = None
    ) -> int | None:
        """The story that they belong to.

        `near` has the stories that are close in meaning. `apart` says which reports differ though their titles do not.
        """
        if pages := [self._by_page[clue.page] for clue in clues if clue.page in self._by_page]:
            return min(pages)
        clues = clues[:TITLES_PER_STORY]
        hits = Counter(
            story for clue in clues for key in self._keys(clue.title) for story in self._by_key.get(key, [])[-_PER_KEY:]
        )
        candidates = {*near, *(story for story, _ in hits.most_common(_CANDIDATES))}
        scores = {story: self._score(story, clues, apart) for story in candidates}
        return max((story for story in scores if scores[story]), key=lambda one: (scores[one], -one), default=None)

    def _score(self, story: int, clues: Sequence[Clue], apart: Callable[[Report, Report], bool] | None) -> float:
        """Without its vetoes, a vague title would bridge two stories."""
        pairs = list(itertools.product(clues, self._clues[story]))
        if any(contradict(a.title, b.title) or (apart and apart(a.report, b.report)) for a, b in pairs):
            return 0
        scores = [self._likeness(ours, theirs) for ours, theirs in pairs]
        unlike = (pair for pair, score in zip(pairs, scores, strict=True) if not score)
        return 0 if not any(scores) or any(name_others(a.title, b.title) for a, b in unlike) else max(scores)

    def _likeness(self, ours: Clue, theirs: Clue) -> float:
        """One site seldom tells a story twice. What looks like its earlier story is more often the sequel."""
        one_site = ours.site is not None and ours.site == theirs.site
        meanings = None if one_site and self._is_past else self._meanings
        cosine = meanings.cosine(ours.title, theirs.title) if meanings else None
        return likeness(ours.title, theirs.title, cosine, strictly=one_site)

    def _keys(self, title: Title) -> Iterator[Hashable]:
        if title.keys:
            yield title.keys, title.numbers
        shared = sorted((count, key) for key in title.keys if (count := self._counts[key]) > 1)
        yield from itertools.combinations([key for _, key in shared[:_RAREST_WORDS]], 2)


def merge(clues: Sequence[Clue], meanings: "Meanings | None" = None) -> list[list[int]]:
    """The places of each story's clues. Stories and places are in the order given."""
    pages: dict[Hashable, list[int]] = defaultdict(list)
    for place, clue in enumerate(clues):
        pages[clue.page or place].append(place)
    titles = [clue.title for clue in clues]
    if meanings:
        meanings.learn(titles)
    index, near = Index(clues, meanings), meanings.nearest(titles) if meanings else [[]] * len(clues)
    story_of: dict[int, int] = {}
    stories: dict[int, list[int]] = defaultdict(list)
    for places in pages.values():
        group = [clues[place] for place in places]
        close = (story_of[other] for place in places[:TITLES_PER_STORY] for other in near[place] if other in story_of)
        story = index.find(group, close, _are_two_editions)
        story = len(stories) if story is None else story
        stories[story] += places
        story_of |= dict.fromkeys(places, story)
        index.add(story, group)
    return [sorted(places) for places in stories.values()]


def has_one_heading(one: Report, other: Report) -> bool:
    """A column that a source runs under the same title every day is new each time."""
    return (one.source, one.title) == (other.source, other.title)


def _are_two_editions(one: Report, other: Report) -> bool:
    if not (has_one_heading(one, other) and one.published and other.published):
        return False
    return abs(parse_time(one.published) - parse_time(other.published)) >= _NEXT_EDITION
