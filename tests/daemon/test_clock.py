import queue
from datetime import UTC, datetime, timedelta

from runner.core.cron import Every
from runner.core.errors import CronographError
from runner.daemon.clock import Clock, SlotTrigger

START = datetime(2027, 1, 4, tzinfo=UTC)


class Unreadable:
    def after(self, moment):
        raise CronographError("The calendar cannot be read.")


def at(seconds):
    return START + timedelta(seconds=seconds)


def test_each_schedule_fires_once_however_many_slots_have_passed():
    fired = []
    trigger = SlotTrigger(fired.append)
    trigger.follow({"a": Every(10), "b": Every(25), "broken": Unreadable()}, START, afresh=False)
    assert (trigger.get_next_fire_time(None, at(9)), fired) == (at(10), [])
    assert (trigger.get_next_fire_time(None, at(10)), fired) == (at(20), ["a"])
    assert (trigger.get_next_fire_time(None, at(61)), fired) == (at(70), ["a", "a", "b", "broken"])


def test_a_new_commit_keeps_a_slot_that_is_about_to_fire_and_drops_those_of_the_old_timings():
    fired = []
    trigger = SlotTrigger(fired.append)
    trigger.follow(dict.fromkeys(("kept", "retimed", "removed"), Every(10)), START, afresh=False)
    trigger.follow({"kept": Every(10), "retimed": Every(15)}, at(11), afresh=False)
    assert (trigger.get_next_fire_time(None, at(11)), fired) == (at(15), ["kept"])
    trigger.follow({"kept": Every(10)}, at(-100), afresh=True)
    assert trigger.get_next_fire_time(None, at(-100)) == at(-90)


def test_a_clock_that_had_no_schedules_fires_a_new_one_again_and_again():
    fired = queue.Queue()
    clock = Clock(fired.put, None)
    try:
        clock.follow({})
        clock.follow({"s": Every(1)})
        assert [fired.get(timeout=60) for _ in range(2)] == ["s", "s"]
    finally:
        clock.stop()
