"""Durations as files spell them, and instants as records do."""

import re
from datetime import UTC, datetime

_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
DURATION_PATTERN = "^([0-9]{1,5}[smhd]){1,4}$"


def parse_duration(text: str) -> int:
    """Seconds in `90s`, `15m` or `1h30m`."""
    if not re.match(DURATION_PATTERN, text):
        raise ValueError(f"{text!r} is not a duration such as 90s, 15m, 6h or 2d")
    return sum(int(count) * _SECONDS[unit] for count, unit in re.findall("([0-9]+)(.)", text))


def spell_duration(seconds: float) -> str:
    left, parts = round(seconds), []
    for unit, size in _SECONDS.items():
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count}{unit}")
    return "".join(parts) or "0s"


def now() -> datetime:
    return datetime.now(UTC)


def iso(moment: datetime) -> str:
    """`2027-01-04T06:00:00Z`. The width is fixed, so these sort as text."""
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def parse_time(text: str) -> datetime:
    """An ISO 8601 date or time. One with no offset is UTC."""
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
