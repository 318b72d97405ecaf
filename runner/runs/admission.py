"""Gives every slot that has come due its one record: a run to queue, or the reason that there is none."""

import hashlib
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from runner.content.values import Value, dollars, plural
from runner.core import events
from runner.core.cron import Timing, slots
from runner.core.environment import variable
from runner.core.errors import Refused
from runner.core.times import iso, now, spell_duration
from runner.engine.withholding import Withholder, blocking_guards
from runner.language.event_inputs import Event, StartingInputs, starting_inputs
from runner.language.references import hide_secrets_of
from runner.language.repo import Repo
from runner.language.schedule import Schedule
from runner.language.workflow import Workflow
from runner.ledger import meter, runs, schedules
from runner.outbox.alerts import Alert, addresses_of, raise_alert
from runner.records.budgets import Limit
from runner.records.run import ACTIVE, EVENTS
from runner.runs import delays, health, stopping
from runner.runs.pin import Pin

MOST_QUEUED = 100
"""Limit: With `overlap: queue`, up to {} slots of a schedule wait in line. Further slots are skipped."""
_MOST_MISSED_RECORDS = 50
_ON_TIME_SECONDS = 60
_STANDS_IN_FOR = timedelta(hours=6)
"""With `daemon --once`, the newest slot makes up for those less than this before it, so they raise no alert."""
_TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class Live:
    """The files that new runs get."""

    repo: Repo
    pin: Pin
    model: str | None

    def columns(
        self, name: str, event: Event | None = None, given: Mapping[str, Value] | None = None
    ) -> dict[str, Any]:
        """What a run in the daemons' queue starts with. Raises Refused if its inputs do not fit."""
        schedule = self.repo.schedule(name)
        inputs = starting_inputs(schedule, self.repo.workflow(schedule.workflow), event, given)
        columns = self.with_inputs(name, inputs)
        for (
            key,
            value,
        ) in inputs.given.items():  # the worker reads them from the ledger, which would not keep these whole
            if columns["inputs"][key] != value:
                hint = "A queued run cannot keep that. Leave it out, or use `cronograph run`."
                raise Refused(f"The input {key!r} holds text that a guard of {schedule.workflow!r} blocks.", hint)
        return columns

    def with_inputs(self, name: str, inputs: StartingInputs) -> dict[str, Any]:
        workflow = self.repo.workflow(self.repo.schedule(name).workflow)
        hide_secrets_of(self.repo, workflow.name, name)
        stored = Withholder().clean(inputs.complete, blocking_guards(self.repo, workflow))
        kept = {
            "given_inputs": {key: stored[key] for key in inputs.given} or None,
            "outside_inputs": inputs.outside or None,
        }
        return self.without_inputs(name) | {"inputs": stored, **kept}

    def without_inputs(self, name: str) -> dict[str, Any]:
        """What all of a schedule's runs start with."""
        schedule = self.repo.schedule(name)
        named = {"workflow": schedule.workflow, "schedule": name, "model": self.model}
        return named | {
            "labels": schedule.labels or None,
            "deliver_within": schedule.deliver_by,
            "alert": addresses_of(schedule, self.repo.settings),
            **self.pin.columns(),
        }


def chosen_model(repo: Repo, model: str | None) -> str | None:
    """What replaces every model: the flag, else the variable. Raises Refused if it names none."""
    if model := model or variable("CRONOGRAPH_MODEL") or None:
        repo.settings.model(model)
    return model


def limits_of(repo: Repo, workflow: Workflow, schedule: Schedule | None) -> tuple[Limit, ...]:
    """A schedule's days and months are in its own time zone, and all others in the settings'."""
    settings = repo.settings
    zone = settings.zone
    limits = settings.policy.budget.limits("policy", "", zone) + workflow.budget.limits("workflow", workflow.name, zone)
    return limits + (schedule.budget.limits("schedule", schedule.name, schedule.zone(settings)) if schedule else ())


def admit_due(connection: sa.Connection, live: Live, name: str, moment: datetime, on_time_from: datetime) -> None:
    """Slots before `on_time_from` were missed: nothing was running, or awake, or able to reach the ledger."""
    known = schedules.locked(connection, name)
    schedule = live.repo.schedule(name)
    timing = schedule.timing(live.repo.settings)
    if known.timing != timing.fingerprint:  # a later commit has retimed or removed it
        return
    # If the clock was set back, the cursor follows it. A slot that has run still never runs again.
    schedules.put(connection, name, cursor=moment)
    if known.paused or (timing.after(known.cursor) or moment + _TICK) > moment:
        return
    admission = _Admission(connection, live, name, moment, known.budget_stop)
    due = list(slots_between(timing, max(known.cursor, on_time_from - _TICK), moment))
    missed_until = on_time_from - _TICK
    newest = latest_slot(timing, known.cursor, min(missed_until, moment))
    if newest and not due and (moment - newest).total_seconds() < schedule.catch_up:
        due, missed_until = [newest], newest - _TICK
    if newest:
        admission.missed(timing, known.cursor, min(missed_until, moment))
    for slot in due:
        admission.admit(slot)


def admit_newest(connection: sa.Connection, live: Live, name: str) -> str | None:
    """For `daemon --once`, where slots pass between starts as a matter of course. Gives what was lost, if any was."""
    known, moment = schedules.locked(connection, name), now()
    timing = live.repo.schedule(name).timing(live.repo.settings)
    if known.timing != timing.fingerprint:  # it is disabled, or a later commit has retimed it
        return None
    schedules.put(connection, name, cursor=moment)
    if known.paused or not (newest := latest_slot(timing, known.cursor, moment)):
        return None
    admission = _Admission(connection, live, name, moment, known.budget_stop)
    if not slot_to_catch_up(live.repo, name, known.cursor, moment):
        admission.missed(timing, known.cursor, moment)
        return f"The newest slot of {name} was older than its `catch_up`."
    lost = latest_slot(timing, known.cursor, newest - _STANDS_IN_FOR)
    if lost and runs.of_slot(connection, name, lost):  # it was backfilled
        lost = None
    admission.missed(timing, known.cursor, newest - _TICK, quietly=not lost)
    admission.admit(newest, jitter=False)
    return f"No start came in time for the slot of {name} at {iso(lost)}." if lost else None


def slot_to_catch_up(repo: Repo, name: str, after: datetime | None, moment: datetime) -> datetime | None:
    """The newest that is young enough to run."""
    schedule = repo.schedule(name)
    oldest = moment - timedelta(seconds=min(max(schedule.catch_up, _ON_TIME_SECONDS), moment.timestamp()))
    return latest_slot(schedule.timing(repo.settings), max(after or oldest, oldest), moment)


def slots_between(timing: Timing, after: datetime, until: datetime) -> Iterator[datetime]:
    return itertools.takewhile(lambda slot: slot <= until, slots(timing, after))


def latest_slot(timing: Timing, after: datetime, until: datetime) -> datetime | None:
    """The last one in the span, found without walking through all of a long outage."""
    span = timedelta(seconds=1)
    while after < until:
        start = max(after, until - span)
        if found := list(slots_between(timing, start, until)):
            return found[-1]
        until, span = start, span * 2
    return None


class _Admission:
    def __init__(
        self, connection: sa.Connection, live: Live, name: str, moment: datetime, budget_stop: str | None
    ) -> None:
        self.connection, self.repo, self.moment, self.budget_stop = connection, live.repo, moment, budget_stop
        self.schedule = live.repo.schedule(name)
        self.columns: dict[str, Any] = live.without_inputs(name) | {"trigger": "schedule"}
        self.unfit: Refused | None = None
        try:
            self.columns |= live.columns(name)
        except Refused as error:  # an input needs an event, and a slot has none
            self.unfit = error

    def missed(self, timing: Timing, after: datetime, until: datetime, *, quietly: bool = False) -> None:
        name = self.schedule.name
        first_ones = list(itertools.islice(slots_between(timing, after, until), _MOST_MISSED_RECORDS + 1))
        if len(first_ones) > _MOST_MISSED_RECORDS:
            last = latest_slot(timing, after, until) or first_ones[-1]
            span, recorded = f"every slot from {iso(first_ones[0])} to {iso(last)}", [last]
            warnings = [{"node": None, "message": f"This record stands for {span}."}]
        else:
            recorded, warnings = first_ones, []
            span = f"{plural(len(recorded), 'slot')}, the last at {iso(recorded[-1])}" if recorded else ""
        recorded = [slot for slot in recorded if not runs.of_slot(self.connection, name, slot)]
        for slot in recorded:
            self._skip(slot, "missed", warnings=warnings)
        if recorded and not quietly:
            window = spell_duration(self.schedule.catch_up)
            why = f"No daemon was running in time. Only the newest slot is caught up, and only within {window}."
            about, title = f"{name}/{iso(recorded[-1])}", f"{name} missed {span}"
            alert = Alert(kind="missed", about=about, title=title, lines=(why,), schedule=name)
            raise_alert(self.connection, alert, self.columns["alert"])

    def admit(self, slot: datetime, *, jitter: bool = True) -> None:
        schedule = self.schedule
        if earlier := runs.of_slot(self.connection, schedule.name, slot):
            if earlier.reason != "missed" or earlier.finished <= self.moment:
                return None
            runs.remove_skipped(self.connection, earlier.id)  # given up by a clock that was ahead, and is right again
        if self._out_of_budget():
            return self._skip(slot, "budget", unannounced=True)  # or a roll-up would wait until the month ends
        if self.unfit:
            return stopping.fail_unstarted(self.connection, self.unfit, due=slot, **self.columns)
        active = runs.with_status(self.connection, ACTIVE, schedule.name)
        overlap = "skip" if schedule.overlap == "queue" and len(active) > MOST_QUEUED else schedule.overlap
        if overlap == "cancel":  # an event's run is never dropped, so the slot's waits behind it
            active = [run for run in active if run.trigger not in EVENTS]
        for run in active:
            if overlap == "cancel":
                try:
                    stopping.cancel(self.connection, run.id, "overlap")
                except Refused:  # it ended just now
                    continue
            if overlap == "cancel" or run is active[0] or run.status == "waiting":
                delays.alert_overlap(self.connection, run, slot, overlap, self.columns["alert"])
        if active and overlap == "skip":
            return self._skip(slot, "overlap")
        start = slot + self._jitter(slot) if jitter else slot
        timed = {"due": slot, "not_before": start, "deadline_open": True if schedule.deliver_by else None}
        runs.add(self.connection, status="queued", **timed, **self.columns)

    def _out_of_budget(self) -> bool:
        for limit in limits_of(self.repo, self.repo.workflow(self.schedule.workflow), self.schedule):
            if limit.period == "run":
                continue
            if self.budget_stop == health.stop_mark(limit):
                return True
            # The policy's may be spent by others, and must not stop a schedule that costs nothing.
            spent = meter.spent(self.connection, limit, self.moment) if limit.owner != "policy" else 0
            if spent and spent >= limit.usd * (1 - 1e-9):
                detail = f"{dollars(spent)} of {dollars(limit.usd)} is spent."
                health.budget_spent(self.connection, self.schedule.name, limit, self.columns["alert"], detail)
                return True
        return False

    def _jitter(self, slot: datetime) -> timedelta:
        """The same on every machine, and after a restart."""
        share = int.from_bytes(hashlib.sha256(f"{self.schedule.name} {iso(slot)}".encode()).digest()[:4]) / 2**32
        return timedelta(seconds=share * self.schedule.jitter)

    def _skip(self, slot: datetime, reason: str, **more: Any) -> None:
        columns = self.columns | {"alert": None, **more}
        run_id = runs.add(self.connection, due=slot, status="skipped", reason=reason, finished=self.moment, **columns)
        events.warning("run.skipped", id=run_id, schedule=self.schedule.name, due=iso(slot), reason=reason)
