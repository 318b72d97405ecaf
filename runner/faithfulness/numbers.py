"""Amounts, in digits or in words, and whether a source gives them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from runner.faithfulness.units import CARDINALS, CURRENCIES, IMPLIED, ORDINALS, OTHER_CARDINALS, SCALES, UNITS, Unit


def any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_WORDS = CARDINALS | ORDINALS
_TENS = any_of(word for word, value in CARDINALS.items() if value >= 20)
_ONES = any_of(word for word, value in _WORDS.items() if 0 < value < 10)
_SMALL = rf"(?:(?:{_TENS})[ -](?:{_ONES})|{any_of(_WORDS)})\b"
_LARGE = r"(?:dozen|hundred|thousand|million|billion|trillion)\b"
_SPELLED = rf"(?:{_SMALL}|(?:half )?an?\b)(?:[ -]{_LARGE}(?:(?: and)? {_SMALL}(?= {_LARGE}))?){{0,4}}"
_FOREIGN = any_of({word for words in OTHER_CARDINALS.values() for word in words})
_AMOUNT = re.compile(
    rf"(?:(?<![a-z])(?P<currency>{any_of(word for word in CURRENCIES if len(word) <= 3)}) ?|(?P<sign>[$€£]))?"
    r"(?:(?<!\d)(?P<digits>\d{1,3}(?:[ ']\d{3}){1,6}(?![\d])(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
    r"(?:st|nd|rd|th)?"
    rf"|\b(?P<spelled>{_SPELLED}(?:(?:(?<=hundred)|(?<=thousand))(?: and)? {_SMALL})?)|\b(?P<foreign>{_FOREIGN})\b)"
    r"(?P<half> and a half)?"
    rf"(?:[ -]?(?P<scale>mil millones|{any_of(SCALES)})(?![a-z])(?:(?<=mio|mrd)\.)?)?"
    rf"(?:(?:[ -]| d[ei] | d'| us | u\.s\. )?(?P<unit>{any_of(UNITS)})(?![a-z]))?"
)
_RANGE = re.compile(r" ?[-/] ?| (?:to|and|or|bis|und|a|et|y) ")
_HEDGE = re.compile(
    r"(?:\b(?:(?P<above>over|more than|at least|above|uber|mehr als|plus de|mas de)"
    r"|(?P<below>nearly|almost|under|less than|fewer than|up to|fast|knapp|pres de|casi|quasi)"
    r"|about|around|roughly|approximately|some|close to|estimated|rund|etwa|environ|circa) |~ ?)$"
)
_FRACTION = re.compile(r"\b(?:an?|one|two|three)[ -]$")
_IMPLIED = re.compile(rf"\b(?:{any_of(IMPLIED)})\b")
_LONGEST = 24
# How far rounding may move an amount, as a share of it: unannounced, and after a word such as "about".
_ROUNDING = Decimal("0.05")
_HEDGED_ROUNDING = Decimal("0.2")


class Reading(NamedTuple):
    value: Decimal
    """With no more digits than were written, so that its exponent tells how exact it is."""
    unit: Unit | None


@dataclass
class _Amount:
    match: re.Match[str]
    bare: list[Decimal]
    scale: int
    unit: Unit | None
    readings: list[Reading]


def _amounts(text: str, language: str | None) -> Iterator[_Amount]:
    last = None
    for match in _AMOUNT.finditer(text):
        if (bare := _values(match, language)) is None:
            continue
        word = match["scale"]
        scale = 10**9 if word == "mil millones" else SCALES.get(word, 1)
        unit = UNITS.get(match["currency"] or match["sign"] or match["unit"])
        amount = _Amount(match, bare, scale, unit, [Reading(_scaled(value, scale), unit) for value in bare])
        if word == "m" and not unit:
            amount.readings += [Reading(value, UNITS[name]) for value in bare for name in ("metre", "minute")]
        if last and _RANGE.fullmatch(text, last.match.end(), match.start()):
            _share(last, amount)
        if last:
            yield last
        last = amount
    if last:
        yield last


def _scaled(value: Decimal, scale: int) -> Decimal:
    return value * Decimal(scale).normalize()


def _share(first: _Amount, second: _Amount) -> None:
    """As in "4 to 5 million euros", "$4-5m" and "2019-20"."""
    if first.unit and not second.unit and first.unit in CURRENCIES.values():
        second.readings = [Reading(reading.value, first.unit) for reading in second.readings]
    if first.scale == 1:
        first.readings += [Reading(_scaled(value, second.scale), first.unit or second.unit) for value in first.bare]
    if _is_year(first.match[0]) and len(second.match[0]) == 2 and second.match[0].isdecimal():
        second.readings.append(Reading(Decimal(first.match[0][:2] + second.match[0]), None))


def _is_year(written: str) -> bool:
    return bool(re.fullmatch(r"(?:1[5-9]|2[01])\d\d", written))


def _values(match: re.Match[str], language: str | None) -> list[Decimal] | None:
    """None if it is no number. Empty if it is one with no value, as a version is."""
    if match["digits"]:
        return _from_digits(match["digits"], language)
    if match["foreign"]:
        value = OTHER_CARDINALS.get(language or "", {}).get(match["foreign"])
        return None if value is None else [Decimal(value)]
    if match["spelled"] in ("a", "an", "half a", "half an") and not match["unit"]:
        return None
    total = part = Decimal(0)
    for word in re.split("[ -]", match["spelled"]):
        if word == "half":
            part = Decimal("0.5")
        elif word in ("a", "an"):
            part = part or Decimal(1)
        elif word in _WORDS:
            part += _WORDS[word]
        elif word in ("dozen", "hundred"):
            part *= SCALES[word]
        elif word != "and":
            total, part = (total + part * SCALES[word] if part else total * SCALES[word]), Decimal(0)
    return [(total + part + (Decimal("0.5") if match["half"] else 0)).normalize()]


def _from_digits(digits: str, language: str | None) -> list[Decimal]:
    if len(digits := re.sub("[ ']", "", digits)) > _LONGEST:
        return []
    values = {}
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"(?:\d*|[1-9]\d{{0,2}}(?:\{group}\d{{2,3}})*\{group}\d{{3}})(?:\{point}\d+)?", digits):
            value = Decimal(digits.replace(group, "").replace(point, "."))
            values[point] = value if point in digits else value.normalize()
    if len(values) == 2 and language:
        return [values["." if language == "en" else ","]]
    return list(values.values())


class Numbers:
    """Those of one source. Texts come in lower case, without accents."""

    def __init__(self, text: str, language: str | None, also: Iterable[int] = ()) -> None:
        readings = [Reading(Decimal(value), None) for value in also]
        readings += [Reading(*IMPLIED[word]) for word in _IMPLIED.findall(text.replace("-", " "))]
        self._written: set[str] = set()
        for amount in _amounts(text, language):
            readings += amount.readings
            digits = amount.match["digits"] or ""
            if amount.scale == 1 and not amount.unit:
                parts = digits.split(".", 6)
                self._written.update(".".join(parts[:end]) for end in range(2, len(parts) + 1))
            if not amount.bare or " " in digits:  # a list, such as "1,2,3" or "200 404"
                self._written.add(digits)
                readings += [Reading(Decimal(part), None) for part in re.split("[, ]", digits) if part.isdecimal()]
        self._units = {UNITS[word].dimension for word in re.findall(r"[a-z]+|\S", text) if word in UNITS}
        self._all = sorted(reading.value for reading in readings)
        self._by_dimension: dict[str | None, list[Decimal]] = defaultdict(list)
        for value, unit in readings:
            self._by_dimension[unit.dimension if unit else None].append(value * unit.size if unit else value)
        for values in self._by_dimension.values():
            values.sort()

    def has(self, value: int) -> bool:
        return _any_between(self._by_dimension[None], Decimal(value), Decimal(value))

    @staticmethod
    def spans(text: str, language: str | None) -> Iterator[tuple[int, int]]:
        """Where each amount stands that has letters of its own, such as "USD 5", which are then no name."""
        matches = (amount.match for amount in _amounts(text, language))
        return (match.span() for match in matches if match[0] != match["digits"])

    def missing(self, text: str, language: str | None) -> Iterator[tuple[int, int]]:
        """Where each amount stands that the source does not give."""
        for amount in _amounts(text, language):
            match = amount.match
            before = text[max(0, match.start() - 20) : match.start()]
            if not _is_figure_of_speech(match, before) and not self._supports(amount, before):
                yield match.span()

    def _supports(self, amount: _Amount, before: str) -> bool:
        digits, hedge = amount.match["digits"] or "", _HEDGE.search(before)
        is_bare = amount.scale == 1 and not amount.unit
        if is_bare and digits in self._written:
            return True
        if is_bare and re.fullmatch(r"\d+\.\d+", digits) and not hedge:
            # It may be a version, and 3.10 is not 3.1.
            swapped = digits.rstrip("0").rstrip(".") if digits.endswith("0") else digits + "0"
            if swapped in self._written:
                return False
        for value, unit in amount.readings:
            may_round = hedge or not is_bare or value >= 1000
            low, high = _rounded_from(value, hedge) if may_round and not _is_year(amount.match[0]) else (value, value)
            if self._gives(low, high, unit):
                return True
        return False

    def _gives(self, low: Decimal, high: Decimal, unit: Unit | None) -> bool:
        if unit is None:
            return _any_between(self._all, low, high)
        if _any_between(self._by_dimension[unit.dimension], low * unit.size, high * unit.size):
            return True
        # A table names its unit once, and an age has none.
        is_understood = unit.dimension in self._units or unit.dimension == "time"
        return is_understood and _any_between(self._by_dimension[None], low, high)


def _is_figure_of_speech(match: re.Match[str], before: str) -> bool:
    """As in "one of them", "at first", "a day later" and "a third party"."""
    spelled = match["spelled"]
    if spelled in ("a", "an", "half a", "half an", "first", "second"):
        return True
    if spelled in ("one", "zero"):
        return not match["unit"] or match["unit"] in ("day", "second")
    return spelled in ORDINALS and bool(_FRACTION.search(before) or match.string.startswith("part", match.end() + 1))


def _rounded_from(value: Decimal, hedge: re.Match[str] | None) -> tuple[Decimal, Decimal]:
    """The least and the most that can honestly be written so."""
    step = Decimal(1).scaleb(int(value.as_tuple().exponent))
    if hedge and hedge["above"]:
        return value, value + min(step * Decimal("0.999"), value / 2)
    if hedge and hedge["below"]:
        return value - min(step / 2, value * _HEDGED_ROUNDING), value
    if not hedge and value < 1000 and step > 1:
        step = Decimal(1)  # "40%" does not stand for 42%
    room = min(step / 2, value * (_HEDGED_ROUNDING if hedge else _ROUNDING))
    return value - room, value + room


def _any_between(values: list[Decimal], low: Decimal, high: Decimal) -> bool:
    place = bisect_left(values, low)
    return place < len(values) and values[place] <= high
