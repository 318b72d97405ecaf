"""The order of stories when no expression gives one."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from runner.content.items import Item
from runner.core.times import parse_time

# Beside these, each doubling of a story's sources is worth 1.
_GROWTH = {"rising": 0.5, "new": 0.2, "steady": 0, "fading": -0.3}
_RECENCY, _HALF_LIFE = 0.5, timedelta(days=1)


def by_trend(stories: Sequence[Item], latest: Sequence[str | None], slot: datetime) -> list[int]:
    """Their places: first those that several sources share, and then the others with their sources taking turns.

    `latest` is the time of each one's newest item. A time after the slot counts as the slot.
    """
    times = [min(parse_time(time), slot) if time else None for time in latest]
    newest = max(filter(None, times), default=slot)

    def standing(place: int) -> tuple[float, float]:
        story, time = stories[place], times[place]
        age = (newest - time) / _HALF_LIFE if time else math.inf
        return -(math.log2(len(story["sources"])) + _RECENCY * 0.5**age + _GROWTH[story["trend"]]), age

    turns: dict[int, int] = {}
    taken: Counter[str] = Counter()
    for place in sorted(range(len(stories)), key=standing):
        source, *others = stories[place]["sources"]
        taken[source] += not others
        turns[place] = 0 if others else taken[source]
    return sorted(turns, key=turns.__getitem__)
