"""Orders texts by the words that they share with a query (BM25), in any script and with no model."""

import functools
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from runner.content.text import UNSPACED_SCRIPTS

_WORD = re.compile(rf"([{UNSPACED_SCRIPTS}]+)|[^\s!-/:-@\[-`{{-~\u2000-\u206f\u3000-\u303f{UNSPACED_SCRIPTS}]+")
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be by can do does for from has have how i in is it me my of on or s that the this to was "
        "we what when where which who will with you your",
    )
)
SATURATION, LENGTH_WEIGHT = 1.2, 0.75


def terms(text: str) -> list[str]:
    """Words without their English endings, and pairs of characters where a script has no spaces."""
    found = []
    for match in _WORD.finditer(unicodedata.normalize("NFKC", text).casefold()):
        word = match[0]
        if match[1]:
            found += [word[start : start + 2] for start in range(max(1, len(word) - 1))]
        elif word not in _STOP_WORDS:
            found.append(_stem(word))
    return found


@functools.lru_cache(65536)
def _stem(word: str) -> str:
    bare = re.sub("(?<=...)(ies|ied|ings?|ed|es|e|y|(?<!s)s)$", "", word)
    return re.sub(r"(?<=..)([bdglmnprt])\1$", r"\1", bare)  # "shipped" and "ship"


def most_relevant(query: str, texts: Sequence[str]) -> list[int]:
    """The places of the texts that share a word with the query, best first. Ties keep their order."""
    counts = [Counter(terms(text)) for text in texts]
    average = sum(count.total() for count in counts) / max(1, len(counts)) or 1
    scores: dict[int, float] = {}
    for term in set(terms(query)):
        holders = [place for place, count in enumerate(counts) if term in count]
        rarity = math.log(1 + (len(counts) - len(holders) + 0.5) / (len(holders) + 0.5))
        for place in holders:
            length = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * counts[place].total() / average
            times = counts[place][term]
            scores[place] = scores.get(place, 0) + rarity * times / (times + SATURATION * length)
    return sorted(scores, key=lambda place: (-round(scores[place], 9), place))
