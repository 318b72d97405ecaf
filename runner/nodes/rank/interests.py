"""How close items are to what the reader cares about."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from runner.content.items import Item
from runner.content.relevance import most_relevant
from runner.nodes.rank.words import is_english

if TYPE_CHECKING:
    from runner.nodes.rank.meaning import Meanings

_LEAD_CHARACTERS = 200
_MOST_INTERESTS = 100


def closeness(about: str, items: Sequence[Item], meanings: "Meanings | None") -> list[float]:
    """Higher is closer. Without the embedder, or in a language that it does not know, shared words decide."""
    texts = [f"{item['title']} {item['text'][:_LEAD_CHARACTERS]}".strip() for item in items]
    if not (meanings and items and is_english(about)):
        scores = {place: 1 / order for order, place in enumerate(most_relevant(about, texts), 1)}
        return [scores.get(place, 0) for place in range(len(items))]
    # One vector for a list of interests is close to none of them, so the closest part counts as much as the whole.
    parts = [part.strip() for part in re.split(r"[,;\n]", about) if part.strip()][:_MOST_INTERESTS]
    cosines = meanings.vectors(texts) @ meanings.vectors([about, *parts]).T
    return [round(float(score), 4) for score in cosines[:, 0] + cosines.max(axis=1)]
