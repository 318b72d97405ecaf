"""Where past runs come from: the ledger, or a daemon's API."""

import contextlib
from pathlib import Path
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from runner.core.deadline import Deadline
from runner.core.environment import variable
from runner.core.errors import CronographError
from runner.language.tokens import SHARED_VARIABLE
from runner.ledger.state import State
from runner.net import http
from runner.replay.recording import Recording, last_recordings

_SECONDS, _MOST_BYTES = 120, 200_000_000
_REFUSALS = {
    401: f"The daemon refused the token in {SHARED_VARIABLE}.",
    403: f"The token in {SHARED_VARIABLE} may not read runs.",
    404: "No recordings are served at the daemon's address. Check it, or upgrade the daemon.",
    429: "The daemon has been sent too many wrong tokens. Try again in a minute.",
}


class NoLedger(Exception):
    """Nothing has run here, and a plan makes no ledger."""


def last_runs(root: Path, daemon: str | None, count: int, schedule: str) -> list[Recording]:
    """Raises CronographError if they cannot be read."""
    return _from_daemon(daemon, schedule, count) if daemon else _from_ledger(root, schedule, count)


def _from_ledger(root: Path, schedule: str, count: int) -> list[Recording]:
    state = State(root, claims=False)
    if not state.has_ledger:
        raise NoLedger
    with contextlib.closing(state.database), state.database.read() as connection:
        return last_recordings(connection, schedule, count)


def _from_daemon(url: str, schedule: str, count: int) -> list[Recording]:
    if not (token := variable(SHARED_VARIABLE).strip()):
        raise CronographError(f"{SHARED_VARIABLE} is not set.", "Set it to a token of the daemon that may read.")
    try:
        reply = http.request(
            "GET",
            f"{url.rstrip('/')}/api/schedules/{quote(schedule, safe='')}/recordings?limit={count}",
            headers={"authorization": f"Bearer {token}"},
            deadline=Deadline(),
            allowed_hosts=None,
            timeout=_SECONDS,
            max_bytes=_MOST_BYTES,
        )
    except http.HttpError as error:
        failure = "could not be reached" if error.unreachable else f"could not be read: {error}"
        raise CronographError(_REFUSALS.get(error.status or 0, f"The daemon {failure}.")) from None
    try:
        return TypeAdapter(list[Recording]).validate_json(reply.body)[:count]
    except ValidationError:
        message = "What the daemon's address gave is not recordings that this release can read."
        raise CronographError(message, "Check the address, and use the same release on both.") from None
