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
