"""Dates, months, weekdays and times of day, and whether a source gives them. Texts come without case or accents."""

import contextlib
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from runner.faithfulness.numbers import Numbers, any_of
from runner.faithfulness.units import ORDINALS

_MONTH_NAMES = {
    "en": "january february march april may june july august september october november december",
    "de": "januar februar marz april mai juni juli august september oktober november dezember",
    "fr": "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "pt": "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
}
_WEEKDAY_NAMES = {
    "en": "monday tuesday wednesday thursday friday saturday sunday",
    "de": "montag dienstag mittwoch donnerstag freitag samstag sonntag",
    "fr": "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "es": "lunes martes miercoles jueves viernes sabado domingo",
    "it": "lunedi martedi mercoledi giovedi venerdi sabato domenica",
    "nl": "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
}
_SHORT_MONTHS = {name[:3]: number for number, name in enumerate(_MONTH_NAMES["en"].split(), 1)}
_SHORT_MONTHS |= {"sept": 9, "okt": 10, "dez": 12}
_MONTHS = _SHORT_MONTHS | {name: n for names in _MONTH_NAMES.values() for n, name in enumerate(names.split(), 1)}
_SHORT_WEEKDAYS = {"mon": 0, "tue": 1, "tues": 1, "wed": 2, "thu": 3, "thur": 3, "thurs": 3, "fri": 4}

_MONTH = rf"(?P<month>{any_of(_MONTHS)})\b"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_TH = r"(?:st|nd|rd|th|er)?"
_TO = r"(?: ?- ?| (?:to|and|bis|und|au|al) )"
_YEAR = r"(?:\.?,? (?:de |of )?(?P<year>[12]\d{3})\b)"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?<!\d)(?P<year>[12]\d{3})[-/年](?P<month>\d\d?)[-/月](?P<day>\d\d?)(?:日|t(?=\d)|(?!\d))",
        r"(?<![\w./])(?P<day>\d\d?)(?P<mark>[./-])(?P<month>\d\d?)(?P=mark)(?P<year>[12]\d{3}|(?<=/)\d\d)\b",
        rf"(?<![\w.,:])(?:(?P<other>{_DAY}){_TH}\.?{_TO})?(?P<day>{_DAY}){_TH}\.?[ -](?:of |de )?{_MONTH}"
        rf"(?! {_DAY}\b(?!:)){_YEAR}?",
        rf"\b(?P<day>{any_of(ORDINALS)})(?<![y]-first) of {_MONTH}{_YEAR}?",
        rf"\b{_MONTH}(?:(?<!may)(?<![a-z]{{4}})\.|(?<=sept)\.)? (?:the )?(?P<day>{_DAY}){_TH}\b(?![.,:]\d)"
        rf"(?:{_TO}(?P<other>{_DAY}){_TH}\b(?![.,:]\d))?{_YEAR}?",
        rf"\b{_MONTH}{_YEAR}",
    )
]
_HALF = r" ?(?P<half>[ap])\.?m\b"
_TIMES = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![\d.:,])(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d))?{_HALF}",
        r"(?<![\d.:,])(?P<hour>2[0-3]|[01]?\d)(?:[:.](?P<minute>[0-5]\d))? (?:uhr|o'clock)",
        r"(?<![\d.:,])(?P<hour>2[0-3]|[01]?\d)[:h](?P<minute>[0-5]\d)(?::\d\d(?:\.\d+)?)?(?:[+-]\d\d:\d\d(?<=[03]0)"
        r"(?<=:\d\d[+-]\d\d:\d\d)(?<=:\d\d:\d\d[+-]\d\d:\d\d))?(?!\d)",
        r"\b(?P<hour>noon|midday|midnight)\b",
    )
]
# "May", "March" and "August" are also words and names.
_BEFORE_A_MONTH = re.compile(r"\b(?:in|of|since|until|till|by|from|to|and|last|next|this|early|late|mid|for)[ -]$")
Span = tuple[int, int]


class _Date(NamedTuple):
    year: int | None
    month: int
    day: int | None


class Mentions:
    """The dates and times in a text. Each has all the meanings that it may have."""

    def __init__(self, text: str, language: str | None) -> None:
        self.dates: list[tuple[Span, list[_Date]]] = []
        self.times: list[tuple[Span, set[int]]] = []
        self.weekdays: list[tuple[Span, int]] = []
        self.rest = text
        """The text with all of them blanked out."""
        for pattern in _DATES:
            self.rest = pattern.sub(self._date, self.rest)
        for pattern in _TIMES:
            self.rest = pattern.sub(self._time, self.rest)
        self._months = _MONTH_NAMES.get(language or "en", "").split()
        self._days = _WEEKDAY_NAMES.get(language or "en", "").split()
        self.rest = re.sub(rf"\b({any_of([*self._months, *self._days])})s?\b", self._name, self.rest)

    def _date(self, match: re.Match[str]) -> str:
        parts = match.groupdict()
        month = _MONTHS.get(parts["month"]) or int(parts["month"])
        day = ORDINALS.get(parts["day"]) or int(parts["day"]) if parts.get("day") else None
        year = int(parts["year"]) + (2000 if len(parts["year"]) == 2 else 0) if parts["year"] else None
        meanings = [_Date(year, month, day)]
        if parts.get("mark") in ("/", "-") and day:
            meanings.append(_Date(year, day, month))
        is_verb = parts["month"] == "may" and re.match(" (?:be|have|not)\\b", match.string[match.end() :][:6])
        if is_verb or not (meanings := [meaning for meaning in meanings if 1 <= meaning.month <= 12]):
            return match[0]
        self.dates.append((match.span(), meanings))
        if parts.get("other"):
            self.dates.append((match.span(), [_Date(year, month, int(parts["other"]))]))
        return " " * len(match[0])

    def _time(self, match: re.Match[str]) -> str:
        written, half = match["hour"], match.groupdict().get("half")
        if not written.isdecimal():
            hours = {0 if written == "midnight" else 12}
        elif half:
            hours = {int(written) % 12 + (12 if half == "p" else 0)}
        else:
            is_clear = written.startswith("0") or int(written) > 12
            hours = {int(written)} if is_clear else {int(written), (int(written) + 12) % 24}
        self.times.append((match.span(), {hour * 60 + int(match.groupdict().get("minute") or 0) for hour in hours}))
        return " " * len(match[0])

    def _name(self, match: re.Match[str]) -> str:
        if match[1] in self._days:
            self.weekdays.append((match.span(), self._days.index(match[1])))
        elif match[1] in ("may", "march", "august") and not (
            _BEFORE_A_MONTH.search(match.string, max(0, match.start() - 7), match.start())
        ):
            return match[0]
        else:
            self.dates.append((match.span(), [_Date(None, _MONTHS[match[1]], None)]))
        return " " * len(match[0])


class Dates:
    """Those of one source."""

    def __init__(self, mentions: Mentions) -> None:
        given = {meaning for _, meanings in mentions.dates for meaning in meanings}
        words = set(re.findall("[a-z]+", mentions.rest))
        self._dates = given | {_Date(year, month, None) for year, month, _ in given}
        self._days = {(month, day) for _, month, day in self._dates}
        self._days |= {(_MONTHS[word], None) for word in words & {*_SHORT_MONTHS, "march", "august"} - {"may"}}
        self._dated = {(month, day) for year, month, day in self._dates if year}
        self._times = {minute for _, minutes in mentions.times for minute in minutes}
        self._weekdays = {day for _, day in mentions.weekdays} | {
            _SHORT_WEEKDAYS[w] for w in words & {*_SHORT_WEEKDAYS}
        }
        for year, month, day in given:
            with contextlib.suppress(ValueError):  # as for 30 February
                self._weekdays |= {date(year, month, day).weekday()} if year and day else set()
        self.numbers = {number for year, _, day in given for number in (year, day) if number}
        """What a summary may repeat without the rest of its date or time."""
        self.numbers |= {hour for at in self._times if at % 60 == 0 for hour in (at // 60, at // 60 % 12 or 12)}

    def missing(self, mentions: Mentions, numbers: Numbers) -> Iterator[Span]:
        for span, meanings in mentions.dates:
            if not any(self._has_date(meaning, numbers) for meaning in meanings):
                yield span
        yield from (span for span, day in mentions.weekdays if day not in self._weekdays)
        for span, minutes in mentions.times:
            # "At 6" supports "6 am", unless the source says which 6 it is.
            hours = {minute // 60 % 12 or 12 for minute in minutes if minute % 60 == 0} - self.numbers
            if not minutes & self._times and not any(map(numbers.has, hours)):
                yield span

    def _has_date(self, meaning: _Date, numbers: Numbers) -> bool:
        year, month, day = meaning
        if (month, day) not in self._days:
            is_apart = day and (month, None) in self._days and day not in self.numbers and numbers.has(day)
            return bool(is_apart) and (not year or numbers.has(year))
        if not year or meaning in self._dates:
            return True
        return (day is None or (month, day) not in self._dated) and numbers.has(year)
