"""Sends what is due in the outbox, and decides when to try again."""

from datetime import timedelta

from runner.core import events
from runner.core.backoff import backoff
from runner.core.errors import CronographError, RunError
from runner.core.times import iso, now
from runner.kinds.target import TARGET, Message, Undelivered
from runner.ledger import outbox, runs, seen
from runner.ledger.logged import logged_write
from runner.ledger.state import State
from runner.outbox.enqueue import alert_undelivered
from runner.security.secrets import load_environment
from runner.tracing.collector import current_collector, never_failing
from runner.tracing.run_trace import RunTrace
from runner.tracing.span import Span

ATTEMPTS = 15
"""Limit: A message is tried {} times, or {_ATTEMPTS_IF_REFUSED} times if its target refuses it. The wait between tries
starts at {_FIRST_WAIT_SECONDS:time} and grows to {_LONGEST_WAIT_SECONDS:time}.
"""
_ATTEMPTS_IF_REFUSED = 3
_FIRST_WAIT_SECONDS = 5
_LONGEST_WAIT_SECONDS = 3600
_LONGEST_ASKED_WAIT_SECONDS = 86400
_LEASE_SECONDS = 90
_ALERT_AFTER = timedelta(minutes=15)


def send_for(state: State, run: runs.RunRow) -> None:
    """One attempt at a run's messages, and then at its schedule's alerts, which those attempts may add to."""
    tried: set[int] = set()
    while True:
        with state.database.read() as connection:
            due = outbox.due(connection, run_id=run.id, schedule=run.schedule)
        if not (waiting := [entry.id for entry in due if entry.id not in tried]):
            return
        tried.add(waiting[0])
        send_one(state, waiting[0])


def send_one(state: State, entry_id: int) -> None:
    with state.database.write() as connection:
        entry = outbox.lease(connection, entry_id, _LEASE_SECONDS)
    if entry is None:
        return

    def part_sent(count: int) -> None:
        lease = timedelta(seconds=_LEASE_SECONDS)
        if not state.database.insist(lambda c: outbox.update(c, entry, parts_sent=count, leased_until=now() + lease)):
            raise Undelivered("Another sender has taken it over.")

    title, text, payload = (entry.message[key] for key in ("title", "text", "payload"))
    message = Message(entry.key, title, text, payload, state.out, entry.parts_sent, part_sent)
    span = Span(f"deliver {entry.target}", is_client=True)
    try:
        load_environment(state.root)
        detail = TARGET.convert(entry.address).send(message) or ""
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the attempt is counted and the reason kept
        failure = error if isinstance(error, CronographError) else Undelivered(f"{type(error).__name__}: {error}")
        span.error = failure.kind if isinstance(failure, RunError) else "undelivered", str(failure)
        _try_later(state, entry, failure)
    else:
        state.database.insist(
            lambda connection: outbox.update(
                connection, entry, status="sent", detail=detail, next_attempt=now(), leased_until=None
            )
        )
        events.info("alert.sent" if entry.alert else "delivery.sent", **_facts(entry))
    _trace(state, entry, span)


def _trace(state: State, entry: outbox.Entry, span: Span) -> None:
    """An alert belongs to no run."""
    if entry.run_id and current_collector():
        span.attributes = {"cronograph.delivery.target": entry.target, "cronograph.delivery.attempt": entry.attempts}
        with never_failing(), state.database.read() as connection:
            RunTrace(runs.get(connection, entry.run_id)).send(span)


def _try_later(state: State, entry: outbox.Entry, error: CronographError) -> None:
    refused = isinstance(error, Undelivered) and error.permanent
    asked = min(error.retry_after, _LONGEST_ASKED_WAIT_SECONDS) if isinstance(error, Undelivered) else 0
    dead = entry.attempts >= (_ATTEMPTS_IF_REFUSED if refused else ATTEMPTS)
    when = now() + timedelta(seconds=max(asked, backoff(entry.attempts, _FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS)))
    outcome = {"status": "failed" if dead else "pending", "detail": str(error), "next_attempt": when}
    with logged_write(state.database) as connection:
        if not outbox.update(connection, entry, leased_until=None, told_to_wait=bool(asked), **outcome):
            return
        if not dead:
            events.warning(
                "alert.pending" if entry.alert else "delivery.pending", error=str(error), at=iso(when), **_facts(entry)
            )
        elif entry.alert:
            events.error("alert.failed", error=str(error), **_facts(entry))
        if entry.alert:
            return
        run = runs.get(connection, entry.run_id)
        if dead:
            alert_undelivered(connection, run, entry.target, f"{error} It was tried {entry.attempts} times.")
            if outbox.all_failed(connection, run.id):
                seen.give_back(connection, run.id)  # nobody has seen its items, so the next run may send them
        elif isinstance(error, RunError) and error.kind == "secret":  # waiting will not mend that
            alert_undelivered(connection, run, entry.target, f"{error} It will be tried again.", stage="secret")
        elif when - entry.created > _ALERT_AFTER:
            next_try = "The target asked for a wait, so the next try" if asked else "The next try"
            alert_undelivered(connection, run, entry.target, f"{error} {next_try} is at {iso(when)}.", stage="put off")


def _facts(entry: outbox.Entry) -> dict[str, object]:
    about = {"kind": entry.alert, "title": entry.message["title"]} if entry.alert else {"run": entry.run_id}
    return {"schedule": entry.schedule, "target": entry.target, "attempts": entry.attempts, **about}
