"""Finds personal data in text. LangChain's detectors miss Amex numbers, non-ASCII addresses and phones."""

import ipaddress
import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from runner.content.values import Value

Span = tuple[int, int]

_EMAIL = re.compile(r"[\w%+][\w.%+'\\-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,10}[^\W\d_][\w-]{1,62}")
# The edges of a match go by ASCII, since Chinese and Japanese put no space around an address or a number.
_URL = re.compile(r"(?i)(?<![a-z0-9])(?:(?:https?|ftp)://|www\.)[^\s<>\"`]*[^\s<>\"`.,;:!?')\]*]")
_DIGIT_GROUPS = re.compile(r"\d+(?:[\s.\u2010-\u2015\u200b-]{1,3}\d+)*")
_CARD_AS_PRINTED = re.compile(r"(?<![\d+])\d{4}[ -](?:\d{4}[ -]\d{4}[ -]\d{4}|\d{6}[ -]\d{4,5})(?!\d)")
_PHONE = re.compile(
    r"(?<![A-Za-z\d/])(?<!\d[.-])(?<![A-Za-z]-)(?:\+|\()?\d(?:[ \u00a0\u202f.()\u2010-\u2013-]{0,2}\d){6,14}"
    r"(?![A-Za-z\d/]|[.:-]\d)"
)
_NOT_A_PHONE = re.compile(
    r"\d{4}-\d\d?-\d\d?\b|\d\d?[.-]\d\d?[.-]\d{4}\b|\d+\.\d+$|\d{1,3}(\.\d{1,3}){3}$|\d{4}[\u2013-]\d{4}$|\d{7}$"
)
_IPV4 = re.compile(r"(?<![A-Za-z\d])(?<!\d\.)\d{1,3}(?:\.\d{1,3}){3}(?![A-Za-z\d]|\.\d)")
_IPV6 = re.compile(r"(?i)(?<![a-z\d])(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{0,4}(?![a-z\d])(?<![^:]:)")
_WITHHELD = re.compile(r"\[BLOCKED_([A-Z][A-Z0-9_-]*)\]")


class Match(NamedTuple):
    start: int
    end: int
    entity: str


def withheld(entity: str) -> str:
    """What stands in stored state for text that a guard blocks. A resumed guard takes it for the text itself."""
    return f"[BLOCKED_{entity.upper()}]"


def lacks_text(value: Value) -> bool:
    return bool(_WITHHELD.search(json.dumps(value)))


def as_redacted(text: str) -> str:
    """For text that outlives its run, where what stands for withheld text must not trip a guard again."""
    return _WITHHELD.sub(r"[REDACTED_\1]", text)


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
                # No short card starts with 1, and every time in milliseconds does.
                if 13 <= len(digits) <= 19 and int(digits[0]) > (len(digits) < 15) and _passes_luhn(digits):
                    yield run.start() + opening.start(), run.start() + group.end()


def _phones(text: str) -> Iterator[Span]:
    def hide_card(match: re.Match[str]) -> str:
        return "x" * len(match[0]) if _passes_luhn(re.sub(r"\D", "", match[0])) else match[0]

    return _spans(_PHONE, lambda found: not _NOT_A_PHONE.match(found))(_CARD_AS_PRINTED.sub(hide_card, text))


_DETECTORS: dict[str, Callable[[str], Iterator[Span]]] = {
    "email": lambda text: _spans(_EMAIL)(text if "@" in text else ""),
    "url": _spans(_URL),
    "credit_card": _cards,
    "phone": _phones,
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


def map_texts(value: Value, change: Callable[[str], str], *, only_values: bool = False) -> Value:
    """A copy with its strings changed, and its keys and whole numbers too: a card's may come as one."""
    if isinstance(value, dict):
        copy: dict[str, Value] = {}
        for place, (key, inner) in enumerate(value.items(), 1):
            key = key if only_values else change(key)
            copy[f"{key} ({place})" if key in copy else key] = map_texts(inner, change, only_values=only_values)
        return copy
    if isinstance(value, list | tuple):
        return [map_texts(inner, change, only_values=only_values) for inner in value]
    if type(value) is int and not only_values:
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


def without(texts: Mapping[str, str], value: Value) -> Value:
    """A copy with each of these texts withheld as its entity."""
    if not texts:
        return value
    # In one pass, longest first, so that nothing is replaced inside a replacement.
    known = {**texts, **{withheld(entity): entity for entity in texts.values()}}
    pattern = re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True))))
    return map_texts(value, lambda text: pattern.sub(lambda match: withheld(known[match[0]]), text))
