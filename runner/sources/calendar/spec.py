from runner.kinds.data_types import ITEM, UNKNOWN, DataType
from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import WebSource


class Calendar(WebSource):
    """Reads today's events from an iCalendar file.

    Today is the day that the run is for, in the schedule's time zone or else that of the settings. An event counts if
    it takes up any part of that day. Recurring events are followed, and cancelled ones are left out. `webcal://`
    addresses work.

    An item's `start` and `end` are times in the run's zone. For an all-day event they are dates, and `end` is the day
    after its last.

    A time with no zone is in the calendar's `X-WR-TIMEZONE`, or else in the run's zone. An event whose dates cannot be
    read is skipped, with a warning. `new_only` gives each occurrence once, and again if it is moved or renamed.

    A zone may have an IANA name or an Outlook name, or be defined in the file. An unknown zone counts as none, with a
    warning. The source fails if it has to skip every event.
    """

    key = "calendar"
    is_repeatable = True
    counted_as = "event"
    example = "{name: Team, calendar: '${TEAM_ICS}'}"

    calendar: str = declare(
        WORDS,
        "An iCalendar file's URL, or its path in the repo. Write a private address as `${NAME}`.",
        "template",
        "url",
        "file",
    )

    def item_type(self) -> DataType:
        return ITEM.with_fields(start=UNKNOWN, end=UNKNOWN, all_day=UNKNOWN, location=UNKNOWN)

    def effects(self) -> Effects:
        """Anyone can send an invitation."""
        return Effects(outside_text=True, private_data=True)
