"""The opening of a text, for when it is quoted in place of a summary."""

import itertools
import re

from runner.content.items import Item
from runner.content.text import UNSPACED_SCRIPTS
from runner.faithfulness.prose import sentences_of

# Where nothing marks the end of a word, two characters count as one.
_WORD = re.compile(rf"[{UNSPACED_SCRIPTS}]{{1,2}}|[^\s{UNSPACED_SCRIPTS}]+")
_HEADING = re.compile(r"(?m)^#{1,6} .*$")
# A link site's whole text may be the label of a link.
_LINK_LABEL = re.compile(r"(?i)\W*(comments?|link|(read )?more)?\W*")


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def sentences_within(text: str, words: int) -> str:
    """As many whole sentences from its start as fit."""
    if count_words(text) <= words:
        return text
    end = 0
    for sentence in sentences_of(text):
        if count_words(text[: (following := text.index(sentence, end) + len(sentence))]) > words:
            break
        end = following
    return text[:end]


def lead_of(item: Item, words: int) -> str:
    """Empty if the text adds nothing to the title."""
    text = item["text"] or (own if isinstance(own := item.get("summary"), str) else "")
    text = _HEADING.sub("", text).strip() or text.lstrip("# ")
    text = " ".join(text.removeprefix(f"{item['title']}\n").split())
    if text == item["title"] or _LINK_LABEL.fullmatch(text):
        return ""
    *_, last = itertools.islice(_WORD.finditer(text), words)
    return sentences_within(text[: last.end() + 200], words) or f"{text[: last.end()].rstrip(',;:')}…"
