"""Sends what is due in the outbox."""

from datetime import timedelta

from runner.base.errors import CronographError
from runner.base.times import now
from runner.delivery import file
from runner.delivery.letter import Letter
from runner.kinds.targets import File
from runner.ledger import outbox
from runner.runs.state import State

_LEASE_SECONDS = 120
_RETRY = timedelta(minutes=1)


def send_due(state: State, run_id: str | None = None) -> None:
    with state.database.read() as connection:
        due = outbox.due(connection, run_id)
    for letter_id in due:
        with state.database.write() as connection:
            letter = outbox.lease(connection, letter_id, _LEASE_SECONDS)
        if letter is None:
            continue
        try:
            result = {
                "status": "sent",
                "detail": file.send(
                    File(file=letter.address["file"]),
                    Letter(key=letter.key, title="", text=letter.message["text"], payload={}, out=state.out),
                ),
            }
        except CronographError as error:
            result = {"status": "pending", "detail": str(error)}
        with state.database.write() as connection:
            outbox.update(connection, letter_id, leased_until=None, next_attempt=now() + _RETRY, **result)
