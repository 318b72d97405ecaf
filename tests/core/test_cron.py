import random
from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest
from cronsim import CronSim

from runner.core.cron import Cron, Every, normalise, slots
from runner.core.times import parse_time

MINUTE = timedelta(minutes=1)


def cron(zone, *expressions):
    return Cron(tuple(map(normalise, expressions)), ZoneInfo(zone))


def upcoming(timing, after):
    return " ".join(f"{slot:%m-%d/%H:%M}" for slot in islice(slots(timing, parse_time(after)), 3))


@pytest.mark.parametrize(
    ("expression", "days"),
    [
        ("0 0 * * 1-5", "06-02 06-05 06-06"),
        ("0 0 * * 0", "06-04 06-11 06-18"),
        ("0 0 * * 7", "06-04 06-11 06-18"),
        ("0 0 * * SAT-Sun", "06-03 06-04 06-10"),
        ("0 0 * * 6-0", "06-03 06-04 06-10"),
        ("0 0 * * sun-mon", "06-04 06-05 06-11"),
        ("0 0 * * sun-sun", "06-04 06-11 06-18"),
        ("0 0 7 * mon", "06-05 06-07 06-12"),
        ("0 0 31 6 mon", "06-05 06-12 06-19"),
        ("0 0 L * *", "06-30 07-31 08-31"),
        ("0 0 * * 5L", "06-30 07-28 08-25"),
        ("0 0 * * tue#2", "06-13 07-11 08-08"),
        ("0 0 29 feb *", "02-29 02-29 02-29"),
        (" @Weekly ", "06-04 06-11 06-18"),
        ("@monthly", "07-01 08-01 09-01"),
    ],
)
def test_days_are_those_of_standard_cron(expression, days):
    thursday = "2028-06-01T00:00"
    assert upcoming(cron("UTC", expression), thursday).replace("/00:00", "") == days


@pytest.mark.parametrize(
    ("expression", "after", "expected"),
    [
        ("15 1 * * *", "2028-03-25", "03-25/01:15 03-26/01:00 03-27/00:15"),  # skipped: right after the gap
        ("15,45 1 * * *", "2028-03-26", "03-26/01:00 03-27/00:15 03-27/00:45"),  # and only once
        ("@daily", "2028-03-25T12:00", "03-26/00:00 03-26/23:00 03-27/23:00"),
        ("15 1 * * *", "2028-10-28", "10-28/00:15 10-29/00:15 10-30/01:15"),  # repeated: the first time
        ("15 1 * * *", "2028-10-29T01:05", "10-30/01:15 10-31/01:15 11-01/01:15"),  # even when asked in the second
        ("15 * * * *", "2028-10-29", "10-29/00:15 10-29/01:15 10-29/02:15"),
        ("*/30 1 * * *", "2028-03-25T12:00", "03-27/00:00 03-27/00:30 03-28/00:00"),
    ],
)
def test_clock_changes(expression, after, expected):
    assert upcoming(cron("Europe/London", expression), after) == expected


def test_a_list_fires_once_where_its_expressions_meet():
    timing = cron("UTC", "0 6,12 * * *", "0 12,18 * * *")
    assert upcoming(timing, "2028-06-01") == "06-01/06:00 06-01/12:00 06-01/18:00"


def test_every_counts_from_the_epoch():
    assert upcoming(Every(7 * 3600), "1970-01-01T07:00") == "01-01/14:00 01-01/21:00 01-02/04:00"
    assert Every(5400).describe() == "Every 1h30m"


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("0 0 7 * * *", "needs five fields"),
        ("@reboot", "needs five fields"),
        ("*/90 * * * *", "longer than the minute field"),
        ("*/0 * * * *", "minute field is not valid"),
        ("0 24 * * *", "hour field is not valid"),
        ("0 0 ? * *", "day-of-month field is not valid"),
        ("0 0 * 13 *", "month field is not valid"),
        ("0 0 * * fri-mon", "day-of-week field is not valid"),
        ("0 0 * * 1#6", "day-of-week field is not valid"),
        ("0 0 * * 5L/2", "day-of-week field is not valid"),
        ("0 0 30 feb *", "never fires"),
    ],
)
def test_what_is_not_cron_is_refused_with_the_reason(expression, reason):
    with pytest.raises(ValueError, match=reason):
        normalise(expression)


def test_slots_are_those_that_the_library_finds_for_the_whole_expression():
    choices = (
        ("*", "0", "59", "*/7", "10-20/5,45"),
        ("*", "0", "23", "*/5", "9-17"),
        ("*", "1", "29", "l", "lw", "*/2"),
        ("*", "2", "jan,jul"),
        ("*", "0", "mon-fri", "5l", "mon#2"),
    )
    chance = random.Random(1)
    for _ in range(300):
        expression = " ".join(map(chance.choice, choices))
        after = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(seconds=chance.randrange(2_000_000) * 30)
        expected = list(islice(CronSim(expression, after), 4))
        assert list(islice(slots(cron("UTC", expression), after), 4)) == expected, (expression, after)


def test_any_expression_is_refused_or_can_be_described_and_fires():
    chance = random.Random(1)
    common = ["*", "*", "1", "1-5", "*/2", "2/3", "1-5/2", "1,3", "2-2", "*,1"]
    extras = [["0"], ["0"], ["L", "LW", "L,1", "L/2", "31"], ["feb", "jan-mar"], ["5L", "mon#1,3", "7", "5-0/2", "0#5"]]
    fired = 0
    for _ in range(300):
        try:
            timing = cron("UTC", " ".join(chance.choice(common + extra) for extra in extras))
        except ValueError:
            continue
        assert timing.describe().endswith(" (UTC)")
        fired += timing.after(datetime(2028, 1, 1, tzinfo=UTC)) is not None
    assert fired > 250


def tick_by_tick(zone, start, end, matches, follows_clock):
    """A clock that is read every minute. A fixed time fires when the clock first reaches or passes it."""
    fired, moment = [], start
    highest = start.astimezone(zone).replace(tzinfo=None)
    while (moment := moment + MINUTE) <= end:
        wall, due = moment.astimezone(zone).replace(tzinfo=None), False
        while highest < wall:
            highest += MINUTE
            due = due or matches(highest)
        if matches(wall) if follows_clock else due:
            fired.append(moment)
    return fired


@pytest.mark.long
@pytest.mark.parametrize(
    ("zone", "change"),
    [
        ("Australia/Lord_Howe", "2027-04-03T15:00"),  # half an hour
        ("Australia/Lord_Howe", "2027-10-02T15:30"),
        ("Antarctica/Troll", "2027-03-28T01:00"),  # two hours
        ("Antarctica/Troll", "2027-10-31T01:00"),
        ("America/Santiago", "2024-04-07T03:00"),  # at midnight, into the day before
        ("America/Santiago", "2024-09-08T04:00"),
        ("Pacific/Chatham", "2027-04-03T14:00"),  # at 03:45
        ("Europe/Dublin", "2027-10-31T01:00"),  # whose winter time is the exception
        ("Pacific/Apia", "2011-12-30T10:00"),  # a whole day
    ],
)
def test_slots_match_a_clock_that_is_read_every_minute(zone, change):
    chance, zone, change = random.Random(change), ZoneInfo(zone), parse_time(change)
    assert (change - MINUTE).astimezone(zone).utcoffset() != change.astimezone(zone).utcoffset()
    start, end = change - timedelta(hours=6), change + timedelta(hours=26)

    def field(size, likely):
        if chance.random() < 0.3:
            step = chance.choice([1, 2, size // 4])
            return f"*/{step}", range(0, size, step)
        chosen = chance.sample(likely, chance.randint(1, 3))
        return ",".join(map(str, chosen)), chosen

    for _ in range(25):
        (minute, minutes), (hour, hours) = field(60, [0, 1, 15, 30, 45, 59]), field(24, [0, 1, 2, 3, 4, 23])
        days = chance.sample(range(7), chance.choice([3, 7]))
        expression = f"{minute} {hour} * * {','.join(map(str, days))}"

        def matches(wall, minutes=minutes, hours=hours, days=days):
            return wall.minute in minutes and wall.hour in hours and wall.isoweekday() % 7 in days

        expected = tick_by_tick(zone, start, end, matches, "*" in minute + hour)
        timing = cron(zone.key, expression)
        if len(expected) < 200:
            assert list(takewhile(end.__ge__, slots(timing, start))) == expected, expression
        for moment in (change + timedelta(seconds=chance.randint(-9000, 9000)) for _ in range(10)):
            if later := [slot for slot in expected if slot > moment]:
                assert timing.after(moment) == later[0], (expression, moment)
