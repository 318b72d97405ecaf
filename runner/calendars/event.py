"""What reading a calendar gives."""

from typing import NamedTuple


class Event(NamedTuple):
    """One instance. `start` and `end` are ISO 8601 times, or dates of which `end` is the day after the last."""

    title: str
    start: str
    end: str
    all_day: bool
    location: str = ""
    description: str = ""
    url: str = ""
    uid: str = ""


class Agenda(NamedTuple):
    name: str
    events: list[Event]
    warnings: list[str]


class NotACalendar(Exception):
    """Why nothing could be read, as a lower-case clause."""
