"""Finds personal data in text. LangChain's detectors miss Amex numbers, non-ASCII addresses and phones."""

import ipaddress
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from runner.base.values import Value

Span = tuple[int, int]

_EMAIL = re.compile(r"[\w%+][\w.%+'\\-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,10}[^\W\d_][\w-]{1,62}")
_URL = re.compile(r"(?i)\b(?:(?:https?|ftp)://|www\.)[^\s<>\"`]*[^\s<>\"`.,;:!?')\]*]")
_DIGIT_GROUPS = re.compile(r"\d+(?:[\s.\u2010-\u2015\u200b-]{1,3}\d+)*")
_PHONE = re.compile(r"(?<![\w/.-])(?:\+|\()?\d(?:[ \u00a0.()-]{0,2}\d){6,14}(?![\w/]|[.:,-]\d)")
_NOT_A_PHONE = re.compile(
    r"\d{4}-\d\d?-\d\d?\b|\d\d?[.-]\d\d?[.-]\d{4}\b|\d+\.\d+$|\d{1,3}(\.\d{1,3}){3}$|\d{4}-\d{4}$|\d{7}$"
)
_IPV4 = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)")
_IPV6 = re.compile(r"(?i)(?<![\w:])(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{0,4}(?![\w:])")


class Match(NamedTuple):
    start: int
    end: int
    entity: str


def withheld(entity: str) -> str:
    """What stands in stored state for text that a guard blocks. A resumed guard takes it for the text itself."""
    return f"[BLOCKED_{entity.upper()}]"


def _spans(pattern: re.Pattern[str], valid: Callable[[str], object] = bool) -> Callable[[str], Iterator[Span]]:
    return lambda text: (match.span() for match in pattern.finditer(text) if valid(match[0]))


def _is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return any(map(str.isdigit, text))


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


def _cards(text: str) -> Iterator[Span]:
    """Any stretch of groups counts, since an order number or an expiry date may stand right beside the card's."""
    for run in _DIGIT_GROUPS.finditer(text):
        groups = list(re.finditer(r"\d+", run[0]))
        for first, opening in enumerate(groups):
            digits = ""
            for group in groups[first : first + 19] if len(opening[0]) >= 4 or first == 0 else ():
                digits += group[0]
                if 13 <= len(digits) <= 19 and int(digits[0]) > 0 and _passes_luhn(digits):
                    yield run.start() + opening.start(), run.start() + group.end()


_DETECTORS: dict[str, Callable[[str], Iterator[Span]]] = {
    "email": lambda text: _spans(_EMAIL)(text if "@" in text else ""),
    "url": _spans(_URL),
    "credit_card": _cards,
    "phone": _spans(_PHONE, lambda found: not _NOT_A_PHONE.match(found)),
    "ip": lambda text: (span for pattern in (_IPV4, _IPV6) for span in _spans(pattern, _is_address)(text)),
}


def find(text: str, entities: Mapping[str, str | None]) -> list[Match]:
    """`entities` gives each its own pattern, or None. Matches that overlap are merged into the first."""
    found = []
    for entity, pattern in entities.items():
        detectors = [_spans(re.compile(pattern)) if pattern else _DETECTORS[entity]]
        detectors.append(_spans(re.compile(re.escape(withheld(entity)))))
        found += [Match(start, end, entity) for detect in detectors for start, end in detect(text)]
    merged: list[Match] = []
    for match in sorted(found, key=lambda match: (match.start, -match.end)):
        if merged and match.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(match.end, merged[-1].end))
        else:
            merged.append(match)
    return merged


def map_texts(value: Value, change: Callable[[str], str]) -> Value:
    """A copy with its strings changed, and its whole numbers too: a card's may come as one."""
    if isinstance(value, dict):
        return {change(key): map_texts(inner, change) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [map_texts(inner, change) for inner in value]
    if type(value) is int:
        return value if (changed := change(str(value))) == str(value) else changed
    return change(value) if isinstance(value, str) else value


def matched_texts(value: Value, entities: Mapping[str, str | None]) -> dict[str, str]:
    """Each text in the value that is one of the entities, with which."""
    found: dict[str, str] = {}

    def look(text: str) -> str:
        found.update((text[match.start : match.end], match.entity) for match in find(text, entities))
        return text

    map_texts(value, look)
    return found
