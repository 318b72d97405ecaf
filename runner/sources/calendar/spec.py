from runner.kinds.data_types import ITEM, UNKNOWN, DataType
from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare
from runner.kinds.source import WebSource


class Calendar(WebSource):
    """Today's events in the run's zone. Items also have `start`, `end`, `all_day` and `location`."""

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
