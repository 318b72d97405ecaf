"""How today's stories stand to those of earlier runs."""

import itertools
from collections.abc import Callable, Sequence
from typing import Literal

from runner.nodes.rank.merging import Clue, Index, clues_of, has_one_heading
from runner.records.stories import Report, Sighting

Trend = Literal["new", "rising", "steady", "fading"]


def trends_of(
    stories: Sequence[Sequence[Clue]], breadths: Sequence[int], runs: Sequence[Sequence[Sighting]]
) -> list[Trend]:
    """By the number of its sources, now and in the latest run that met it."""
    trends: dict[int, Trend] = {}
    for sightings in runs:
        unknown = [place for place in range(len(stories)) if place not in trends]
        for place, before in zip(unknown, _find([stories[place] for place in unknown], sightings), strict=True):
            if before:
                growth = breadths[place] - before.breadth
                trends[place] = "rising" if growth > 0 else "fading" if growth < 0 else "steady"
    return [trends.get(place, "new") for place in range(len(stories))]


def were_told(stories: Sequence[Sequence[Clue]], told: Sequence[Sighting]) -> list[bool]:
    """By title alone. The seen set already knows the URLs, and knows better when a shared page has a new entry."""
    by_title = [[clue._replace(page=None) for clue in clues] for clues in stories]
    return [before is not None for before in _find(by_title, told, has_one_heading)]


def _find(
    stories: Sequence[Sequence[Clue]],
    sightings: Sequence[Sighting],
    apart: Callable[[Report, Report], bool] | None = None,
) -> list[Sighting | None]:
    if not stories or not sightings:
        return [None] * len(stories)
    earlier = clues_of([report for sighting in sightings for report in sighting.reports])
    index, remaining = Index(itertools.chain(earlier, *stories)), iter(earlier)
    for number, sighting in enumerate(sightings):
        index.add(number, itertools.islice(remaining, len(sighting.reports)))
    return [None if (found := index.find(clues, apart)) is None else sightings[found] for clues in stories]
