"""When a hosted job must start, so that it finds every slot of a repo's schedules."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from runner.core.cron import Timing

_MINUTES = (7, 22, 37, 52)  # GitHub is busiest, and drops most jobs, at the start of an hour
_STEP = timedelta(minutes=15)
_WITH_NO_SLOT = (6, 7)


def cron_lines(timings: Iterable[Timing], moment: datetime) -> list[str]:
    """In UTC, and for every day: a start after each slot of the coming year, and a spare one an hour later."""
    starts: set[tuple[int, int]] = set()
    for timing in {timing.fingerprint: timing for timing in timings}.values():
        starts |= _starts(timing, moment)
    starts |= {((hour + 1) % 24, minute) for hour, minute in starts}
    hours = {minute: sorted(h for h, m in starts or {_WITH_NO_SLOT} if m == minute) for minute in _MINUTES}
    minutes: dict[str, list[str]] = {}
    for minute, some in hours.items():
        if some:
            minutes.setdefault("*" if len(some) == 24 else ",".join(map(str, some)), []).append(str(minute))
    return [f"{','.join(some)} {hour} * * *" for hour, some in minutes.items()]


def _starts(timing: Timing, moment: datetime) -> set[tuple[int, int]]:
    starts: set[tuple[int, int]] = set()
    end = moment + timedelta(days=367)
    while len(starts) < 24 * len(_MINUTES) and (slot := timing.after(moment)) and (slot < end or not starts):
        start = slot.replace(minute=_MINUTES[0], second=0, microsecond=0)
        while start < slot:
            start += _STEP
        starts.add((start.hour, start.minute))
        moment = start
    return starts
