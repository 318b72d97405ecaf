"""What a model finds in a turn, and the names by which facts are linked."""

import re
import unicodedata
from datetime import datetime
from typing import NamedTuple

from runner.content.items import digest

SPEAKER = "user"
"""The entity of whoever wrote the turn."""
_PUNCTUATION = re.compile(r"['’]s\b|[\s_,;:!?\"()\[\]]+|\.(?!\w)")


class Statement(NamedTuple):
    subject: str
    relation: str
    object: str
    sentence: str
    since: datetime
    until: datetime | None
    """Set if it was over when it was said."""
    exclusive: bool
    """Whether the subject has one such object at a time."""
    contradicts: list[int]
    """The ids of stored facts."""


def name_words(name: str) -> list[str]:
    return _PUNCTUATION.sub(" ", unicodedata.normalize("NFKC", name).casefold()).split()


def name_key(name: str) -> str:
    """The same for "The Ember" and "ember"."""
    words = name_words(name)
    return digest(" ".join(words[1:] if words[1:] and words[0] == "the" else words))
