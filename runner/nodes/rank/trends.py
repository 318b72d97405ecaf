"""How today's stories stand to those of earlier runs."""

import itertools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

from runner.nodes.rank.merging import TITLES_PER_STORY, Clue, Index, clues_of, has_one_heading
from runner.records.stories import Report, Sighting

if TYPE_CHECKING:
    from runner.nodes.rank.meaning import Meanings

Trend = Literal["new", "rising", "steady", "fading"]

# Vectors are not stored, so each run embeds earlier titles again. Those past these counts are compared by their words.
_TOLD_BY_MEANING, _MET_BY_MEANING = 2000, 300
"""Limit: `rank` compares by meaning with the latest {} titles that were delivered, and for `trend` with
{_MET_BY_MEANING} titles of each earlier run. It compares with other titles by their words.
"""


def trends_of(
    stories: Sequence[Sequence[Clue]],
    breadths: Sequence[int],
    runs: Sequence[Sequence[Sighting]],
    meanings: "Meanings | None",
) -> list[Trend]:
    """By the number of its sources, now and in the latest run that met it."""
    trends: dict[int, Trend] = {}
    for sightings in runs:
        unknown = [place for place in range(len(stories)) if place not in trends]
        found = _find([stories[place] for place in unknown], sightings, meanings, _MET_BY_MEANING)
        for place, before in zip(unknown, found, strict=True):
            if before:
                growth = breadths[place] - before.breadth
                trends[place] = "rising" if growth > 0 else "fading" if growth < 0 else "steady"
    return [trends.get(place, "new") for place in range(len(stories))]


def were_told(stories: Sequence[Sequence[Clue]], told: Sequence[Sighting], meanings: "Meanings | None") -> list[bool]:
    """By title alone. The seen set already knows the URLs, and knows better when a shared page has a new entry."""
    by_title = [[clue._replace(page=None) for clue in clues] for clues in stories]
    return [before is not None for before in _find(by_title, told, meanings, _TOLD_BY_MEANING, has_one_heading)]


def _find(
    stories: Sequence[Sequence[Clue]],
    sightings: Sequence[Sighting],
    meanings: "Meanings | None",
    most_by_meaning: int,
    apart: Callable[[Report, Report], bool] | None = None,
) -> list[Sighting | None]:
    if not stories or not sightings:
        return [None] * len(stories)
    earlier = clues_of([report for sighting in sightings for report in sighting.reports])
    index, remaining = Index(itertools.chain(earlier, *stories), meanings, is_past=True), iter(earlier)
    for number, sighting in enumerate(sightings):
        index.add(number, itertools.islice(remaining, len(sighting.reports)))
    near: list[set[int]] = [set() for _ in stories]
    if meanings:
        titles = [clue.title for clue in earlier[:most_by_meaning]]
        numbers = [number for number, sighting in enumerate(sightings) for _ in sighting.reports]
        ours = [(place, clue.title) for place, clues in enumerate(stories) for clue in clues[:TITLES_PER_STORY]]
        meanings.learn(titles)
        for (place, _), close in zip(ours, meanings.nearest([title for _, title in ours], titles), strict=True):
            near[place].update(numbers[at] for at in close)
    found = (index.find(clues, close, apart) for clues, close in zip(stories, near, strict=True))
    return [None if number is None else sightings[number] for number in found]
