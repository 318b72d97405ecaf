"""Dates as publishers write them."""

import re
from datetime import UTC, datetime

# Hours from UTC. A name that is not here counts as UTC, which keeps the date within a day.
_ZONES = (
    {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
    | {"BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3}
    | {"IST": 5.5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
)
_WEEKDAY = re.compile(r"^[^\W\d]+\.?,")
_ZONE_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-])")
_DAY_OR_MONTH_FIRST = re.compile(r"\b(0?[1-9]|1[0-2])[/-](0?[1-9]|1[0-2])[/-]\d\d")


def read_date(written: object) -> datetime | None:
    """In UTC, or None unless it names one year, month and day. A time with no zone is UTC."""
    if not isinstance(written, str) or not 0 < len(written) < 100:
        return None
    try:
        moment = _parse(written.strip())
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, ArithmeticError):
        return None
    return moment if moment.year > 1970 else None  # software writes year 1 or 1970 for "no date"


def read_epoch(written: str) -> datetime | None:
    """Seconds or milliseconds since 1970, told apart by their number of digits."""
    if not (match := re.fullmatch(r"([0-9]{9,10})(?:[0-9]{3})?(?:\.[0-9]*)?", written.strip())):
        return None
    return datetime.fromtimestamp(int(match[1]), UTC)


def _parse(written: str) -> datetime:
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        from dateutil.parser import parse

    if _DAY_OR_MONTH_FIRST.match(written):
        raise ValueError("the day and the month could be swapped")
    # The weekday may be in any language, and dateutil reads GMT+1 as POSIX does, an hour behind.
    written = _ZONE_BEFORE_OFFSET.sub("", _WEEKDAY.sub("", written))
    dayfirst = bool(re.match(r"\d\d?\.", written))
    first, second = (
        parse(written, default=datetime(year, n, n, tzinfo=UTC), dayfirst=dayfirst, tzinfos=_offset)
        for year, n in ((2000, 1), (2004, 3))
    )
    if first != second:
        raise ValueError("a part of the date is missing")
    return first


def _offset(name: str | None, seconds: int | None) -> int:
    return int(_ZONES.get(name or "", 0) * 3600) if seconds is None else seconds
