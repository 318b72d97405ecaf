"""Sizes and times in words."""

from datetime import timedelta

_YEAR = 366 * 86_400
_TIMES = ((_YEAR, "year"), (86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


def seconds(amount: float | timedelta) -> str:
    """In the largest unit that divides it."""
    total = amount.total_seconds() if isinstance(amount, timedelta) else amount
    size, unit = next((one for one in _TIMES if total % one[0] == 0), _TIMES[-1])
    return f"{total / size:,g} {unit}{'s' * (total != size)}"


def size(count: int) -> str:
    return f"{count:,} bytes" if count % 1_000_000 else f"{count // 1_000_000:,} MB"
