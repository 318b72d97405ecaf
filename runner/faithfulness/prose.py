"""A text's words, sentences and language, whatever its typography."""

import re
import unicodedata
from collections import Counter

from runner.content.text import UNSPACED_SCRIPTS

URL = re.compile(r"(?i)(?:https?://|(?<![\w/.@])www\.)[^\s<>\"`\[\]()]+")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ‹›", "'")
    | dict.fromkeys("“”„‟«»「」『』", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | {"—": " - ", "½": ".5", "¼": ".25", "¾": ".75"}
)
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_MARKUP = re.compile(r"(?m)^[ \t>]*(?:[-*+•]|\d{1,3}[.)])[ \t]+|\[\^?\d{1,2}\](?!\()|\]\([^\s()]{0,2000}\)|[\[*`]")
_WORD = re.compile(rf"[{UNSPACED_SCRIPTS}]|[^\W_{UNSPACED_SCRIPTS}]+")
_SENTENCE_END = re.compile(r"[.!?][\"')]{0,2} +(?=[\"'(]?(\w))|[。！？\n]")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|St|Mt|Gen|Gov|Sen|Rep|Lt|Col|Sgt|No|vs|ca|Mio|Mrd|bzw|Nr"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|\b(?:am|den|der|vom|zum|bis) \d\d?)$"
)
_FUNCTION_WORDS = {
    "en": "the and of to is that for with was has have are will from by it its at on",
    "de": "der die das und ist nicht mit für von den dem ein eine einen auf im wird hat zu sich auch bei nach um",
    "fr": "le la les des et est une du pour dans que qui sur au aux de en",
    "es": "el la los las y es una del para por que con se de en",
    "it": "il la gli di che è una della per con del nel sono ha le",
    "pt": "os do da dos das uma não para com que em de",
    "nl": "het een van en dat niet voor op zijn met de",
}


def plain(text: str) -> str:
    """With one kind of quote, dash and space, and no Markdown escapes."""
    text = re.sub(r"(?<=\d) (?=[½¼¾])|\\(?=[^\w\s])", "", text)
    text = re.sub(r"(?<!\d)(?=[½¼¾])", "0", text)
    return re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY)))


def without_markup(text: str) -> str:
    """A list's numbers, footnote marks and addresses are no part of what it says."""
    return URL.sub("", _MARKUP.sub("", text))


def unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold())).translate(_LETTERS)


def words_of(text: str) -> list[str]:
    return _WORD.findall(unaccented(text))


def sentences_of(text: str) -> list[str]:
    sentences, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        if end[1] and (end[1].islower() or _ABBREVIATION.search(text, max(0, end.start() - 8), end.start())):
            continue
        sentences.append(text[start : end.end()].strip())
        start = end.end()
    return [sentence for sentence in (*sentences, text[start:].strip()) if _WORD.search(sentence)]


def language_of(text: str) -> str | None:
    """None if nothing shows it. English wins a tie."""
    counts = Counter(re.findall(r"\w+", text[:20_000].lower()))
    scores = {language: sum(counts[word] for word in words.split()) for language, words in _FUNCTION_WORDS.items()}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None
