"""Dates as publishers write them."""

import functools
import re
from datetime import UTC, datetime
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

# Hours from UTC. A name that is not here counts as UTC, which keeps the date within a day.
_ZONES = (
    {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
    | {"BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3}
    | {"IST": 5.5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
)
_WEEKDAY = re.compile(r"^[^\W\d]+\.?,")
_ZONE_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-])")
_DAY_OR_MONTH_FIRST = re.compile(r"\b(0?[1-9]|1[0-2])[/-](0?[1-9]|1[0-2])[/-]\d\d")
# dateparser takes seconds to try all the languages that it knows. Croatian is left out: its October is Polish November.
_LANGUAGES = "de fr es it pt nl sv da nb fi pl cs ro hu el tr ru uk id ja zh ko"
_NO_DATE = re.compile(r"\s*(?:0?|null|None)\s*|.*\b(?:0000|0001|1969|1970)\b.*")
_EPOCH = re.compile(r"([0-9]{9,10})(?:[0-9]{3})?(?:\.[0-9]*)?")


def read_date(written: object) -> datetime | None:
    """In UTC, or None unless it names one year, month and day. A time with no zone is UTC."""
    if not isinstance(written, str) or not 0 < len(written) < 100:
        return None
    try:
        moment = _parse(written.strip())
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, ArithmeticError):
        return None
    return moment if moment.year > 1970 else None


def means_no_date(written: str) -> bool:
    """Software writes year 1 or 1970 when it has none."""
    return bool(_NO_DATE.fullmatch(written[:100]))


def _parse(written: str) -> datetime:
    if seconds := _EPOCH.fullmatch(written):  # or milliseconds, told apart by the number of digits
        return datetime.fromtimestamp(int(seconds[1]), UTC)
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        from dateutil.parser import parse

    if _DAY_OR_MONTH_FIRST.match(written):
        raise ValueError("the day and the month could be swapped")
    # The weekday may be in any language, and dateutil reads GMT+1 as POSIX does, an hour behind.
    written = _ZONE_BEFORE_OFFSET.sub("", _WEEKDAY.sub("", written))
    dayfirst = bool(re.match(r"\d\d?\.", written))
    try:
        first, second = (
            parse(written, default=datetime(year, n, n, tzinfo=UTC), dayfirst=dayfirst, tzinfos=_offset)
            for year, n in ((2000, 1), (2004, 3))
        )
    except ValueError:
        # Given digits alone, dateparser would swap a day and a month that are out of range.
        if re.search(r"[^\W\dTZ]", written) and (moment := _in_other_languages().get_date_data(written).date_obj):
            return cast(datetime, moment)
        raise
    if first != second:
        raise ValueError("a part of the date is missing")
    return first


@functools.cache
def _in_other_languages() -> "DateDataParser":
    from dateparser.date import DateDataParser

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "TIMEZONE": "UTC"}
    return DateDataParser(languages=_LANGUAGES.split(), try_previous_locales=False, settings=settings)


def _offset(name: str | None, seconds: int | None) -> int:
    return int(_ZONES.get(name or "", 0) * 3600) if seconds is None else seconds
