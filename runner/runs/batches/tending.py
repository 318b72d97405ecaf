"""Looks after every batch that has not ended, whatever has become of its run. Any daemon may, and may do so again."""

from concurrent.futures import wait
from datetime import timedelta

from runner.core import events
from runner.core.threads import in_background
from runner.core.times import now
from runner.language.prices import Model
from runner.ledger import batches, runs
from runner.ledger.database import Database
from runner.ledger.logged import logged_write
from runner.ledger.state import State
from runner.records.batches import Search
from runner.records.run import ACTIVE
from runner.runs.batches import waiting
from runner.runs.batches.provider_calls import LONGEST_SECONDS, ProviderTrouble, with_api
from runner.security.secrets import load_environment

_AT_ONCE = 16
_SENT_WITHIN = timedelta(seconds=LONGEST_SECONDS + 60)
_CLOCKS_DIFFER = timedelta(minutes=10)
_GIVEN_UP_AFTER = timedelta(days=7)
"""Limit: A batch that has not been seen to end after {:time} is given up. The budget that was reserved for it stays
spent.
"""


def tend_due(state: State, *, every_one: bool = False) -> bool:
    """Gives whether any has ended."""
    with state.database.read() as connection:
        due = batches.unended(connection, None if every_one else now())
    if due:
        load_environment(state.root)
    ended = False
    for start in range(0, len(due), _AT_ONCE):
        looks = [in_background(lambda one=one: _look(state.database, one)) for one in due[start : start + _AT_ONCE]]  # type: ignore[misc]
        wait(looks)
        ended = any([look.result() for look in looks]) or ended  # noqa: C419 - any of them may raise
    return ended


def cancel_batches(state: State, run_id: str) -> list[str]:
    """For a run that has just been cancelled, as no daemon may be up. Gives what could not be done."""
    with state.database.read() as connection:
        unended = [batch for batch in batches.of_run(connection, run_id) if batch.status != "ended"]
    troubles = []
    for batch in unended:
        load_environment(state.root)
        try:
            _tend(state.database, batch, wanted=False)
        except ProviderTrouble as trouble:
            troubles.append(f"Its batch could not be cancelled yet, and the daemon will try again. {trouble}")
    return troubles


def _look(database: Database, batch: batches.BatchRow) -> bool:
    moment = now()
    with database.write(sync=False) as connection:
        run = runs.get(connection, batch.run_id)
        if (run.status, run.epoch) == ("running", batch.epoch) and batch.status != "open":
            return False  # its worker is still sending it
        # Often while it is young or being cancelled, and then once a minute.
        age = (moment - (batch.cancel_at if moment >= batch.cancel_at else batch.created)).total_seconds()
        next_look = moment + timedelta(seconds=min(60, max(1, age / 10)))
        if not batches.take(
            connection, batch, min(next_look, batch.cancel_at) if moment < batch.cancel_at else next_look
        ):
            return False
    wanted = run.status in ACTIVE and run.attempt == batch.attempt and not batch.abandoned and moment < batch.cancel_at
    try:
        if _tend(database, batch, wanted=wanted):
            with database.write() as connection:
                batches.lift_budget_stops(connection)
            return True
    except ProviderTrouble as trouble:
        events.warning("batch.unreachable", batch=batch.id, run=run.id, model=batch.model, error=trouble.message)
    if moment - batch.created > _GIVEN_UP_AFTER:
        with logged_write(database) as connection:
            if waiting.end(connection, batch, batch.status, []):
                waiting.note(connection, batch, f"A batch of {batch.model} was never seen to end. It may be billed.")
                events.error("batch.lost", batch=batch.id, run=run.id, provider_id=batch.provider_id)
    return False


def _tend(database: Database, batch: batches.BatchRow, *, wanted: bool) -> bool:
    """Gives whether it has ended."""
    if batch.status == "preparing":
        with logged_write(database) as connection:
            waiting.end_unsent(connection, batch, "preparing")
        return True
    with database.read() as connection:
        access = batches.access_of(connection, batch.id)
    price = access.pop("price")
    model = Model(**access, price=price and tuple(price))
    if not (provider_id := batch.provider_id or _find(database, batch, model)):
        return False
    state = with_api(model, lambda api: api.state(provider_id))
    if state == "ended":
        from runner.runs.batches.collecting import collect

        collect(database, batch, model, provider_id)
    elif state == "working" and not wanted:
        with_api(model, lambda api: api.cancel(provider_id))
        events.info("batch.cancelling", batch=batch.id, run=batch.run_id, provider_id=provider_id)
    return state == "ended"


def _find(database: Database, batch: batches.BatchRow, model: Model) -> str | None:
    """The provider's id, for one whose submission was cut short."""
    earliest, sent_by = batch.sent - _CLOCKS_DIFFER, batch.sent + _SENT_WITHIN
    with database.read() as connection:
        known = batches.provider_ids(connection, earliest - _SENT_WITHIN)
    search, began = Search(batch.id, len(batch.call_keys), earliest, sent_by + _CLOCKS_DIFFER, known), now()
    found = with_api(model, lambda api: api.find(search))
    with logged_write(database) as connection:
        if found.id and batches.move(connection, batch.id, "sending", status="open", provider_id=found.id):
            events.info("batch.found", batch=batch.id, run=batch.run_id, provider_id=found.id)
        elif not found.id and not found.undecided and began > sent_by:
            waiting.end_unsent(connection, batch, "sending", "It never arrived.", given_up=True)
    return found.id
