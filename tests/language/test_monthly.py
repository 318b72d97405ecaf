import math
from datetime import UTC, datetime, timedelta

import pytest

from runner.core.cron import slots
from runner.kinds.limits import Budget
from runner.language.ceiling import Ceiling
from runner.language.monthly import ScheduleCeiling, schedule_ceiling
from runner.language.schedule import Schedule
from runner.language.settings import Settings

RUN = Ceiling(2, 1.0)


def schedule(**keys):
    return Schedule.build({"workflow": "w", **keys})


@pytest.mark.parametrize(
    ("timing", "in_a_day", "in_31_days"),
    [
        ({"cron": "@daily"}, 1, 31),
        ({"cron": "0 7 * * mon-fri"}, 1, 23),
        ({"cron": "@weekly"}, 1, 5),
        ({"cron": "@monthly"}, 1, 2),
        ({"cron": "0 0 31 * *"}, 1, 1),
        ({"cron": "0 0 L * *"}, 1, 2),
        ({"cron": "0 0 29 2 *"}, 1, 1),
        ({"cron": "0 0 13 * fri"}, 1, 7),
        ({"cron": "*/15 9-16 * * *"}, 32, 992),
        ({"cron": ["0 7 * * *", "0 7,19 * * sat"]}, 2, 36),
        ({"every": "1s"}, 86_400, 2_678_400),
        ({"every": "7h"}, 4, 107),
        ({"every": "90d"}, 1, 1),
    ],
)
def test_the_worst_day_and_the_worst_31_days(timing, in_a_day, in_31_days):
    expected = ScheduleCeiling(RUN, in_31_days, in_a_day, Ceiling(2 * in_31_days, in_31_days))
    assert schedule_ceiling(schedule(**timing), RUN) == expected


@pytest.mark.parametrize("cron", ["0 7 * * mon#1", "0 6,18 1-7 * sun", "0 0 */10 jan-mar *", "30 2 * * sat,sun"])
def test_it_equals_a_count_of_the_slots_that_fire(cron):
    declared, start = schedule(cron=cron, timezone="UTC"), datetime(2026, 1, 1, tzinfo=UTC)
    upcoming = slots(declared.timing(Settings()), start)
    fired = [next(upcoming) for _ in range(300)]
    most = max(sum(first <= slot < first + timedelta(days=31) for slot in fired) for first in fired)
    assert schedule_ceiling(declared, RUN).runs == most


@pytest.mark.parametrize(
    ("own", "other", "run_usd", "day_usd", "month_usd"),
    [
        ({"run": 0.5}, {}, 0.5, 12, 372),
        ({"day": 10}, {}, 1, 10, 310),
        ({"day": 10}, {"month": 100}, 1, 10, 100),
        ({"day": 10}, {"day": 2, "run": 5}, 1, 2, 62),
        ({"month": 0.25}, {}, 0.25, 0.25, 0.25),
    ],
)
@pytest.mark.parametrize("timing", [{"cron": "@hourly"}, {"every": "1h"}])
def test_the_lowest_budget_caps_the_dollars_but_not_the_calls(timing, own, other, run_usd, day_usd, month_usd):
    expected = ScheduleCeiling(Ceiling(2, run_usd), 744, day_usd, Ceiling(1488, month_usd))
    assert schedule_ceiling(schedule(**timing, budget=own), RUN, Budget.build(other)) == expected


def test_an_unknown_price_stays_unknown_unless_the_schedule_is_off():
    unknown = Ceiling(1, math.inf)
    assert schedule_ceiling(schedule(cron="@weekly"), unknown).month == Ceiling(5, math.inf)
    assert schedule_ceiling(schedule(cron="@weekly", enabled=False), unknown).month == Ceiling(0, 0)
