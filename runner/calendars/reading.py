"""Reads a calendar in a process of its own.

The libraries cannot be interrupted while they follow a rule, and they keep the zones that one file defines for the
next, although Outlook gives different zones the same name.
"""

import json
import math
import resource
import subprocess
import sys
from datetime import date
from zoneinfo import ZoneInfo

from runner.calendars.event import Agenda, Event, NotACalendar
from runner.core.deadline import Deadline
from runner.core.errors import RunError

MAX_SECONDS = 60
"""Limit: A `calendar` source fails if working out its events takes more than {:time}."""


def events_on(text: str, first: date, last: date, zone: str, deadline: Deadline) -> Agenda:
    """The events that take up any part of these days in this IANA zone, in no order. Raises RunError."""
    seconds = min(deadline.remaining, MAX_SECONDS)
    command = [sys.executable, "-P", "-m", __name__, str(first), str(last), zone]
    try:
        done = subprocess.run(command, input=json.dumps(text).encode(), capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        deadline.check()
        raise RunError("source", f"its events were not worked out in {MAX_SECONDS} seconds") from None
    if done.returncode:
        raise RunError("source", "its events could not be worked out")
    if isinstance(answer := json.loads(done.stdout), str):
        raise RunError("source", answer)
    name, events, warnings = answer
    return Agenda(name, [Event(*event) for event in events], warnings)


def _answer(first: str, last: str, zone: str) -> Agenda | str:
    from runner.calendars.expansion import expand

    hard = resource.getrlimit(resource.RLIMIT_CPU)[1]
    if (math.inf if hard == resource.RLIM_INFINITY else hard) > 2 * MAX_SECONDS:
        resource.setrlimit(resource.RLIMIT_CPU, (2 * MAX_SECONDS, 2 * MAX_SECONDS))  # in case the parent is killed
    try:
        return expand(json.load(sys.stdin), date.fromisoformat(first), date.fromisoformat(last), ZoneInfo(zone))
    except NotACalendar as error:
        return str(error)


if __name__ == "__main__":
    json.dump(_answer(*sys.argv[1:]), sys.stdout)
