"""`POST /hooks/SCHEDULE`. It needs the schedule's own secret and not the token, and tells only a run's id."""

import hashlib
import secrets as random
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse

from runner.core import events as log
from runner.core.errors import CronographError, RunError
from runner.core.times import now
from runner.language.event_inputs import read_event
from runner.ledger import events, schedules
from runner.ledger.database import LedgerError
from runner.ledger.logged import logged_write
from runner.runs import event_runs
from runner.runs.admission import Live
from runner.security import secrets
from runner.web.hook_signatures import proves
from runner.web.problems import Conflict, refusal
from runner.web.signing_in import address_of
from runner.web.site import Site

router = APIRouter(include_in_schema=False)

# `webhook-id` comes first because it is signed, so a replayed request cannot pass for a new one.
_KEY_HEADERS = ("webhook-id", "x-github-delivery", "idempotency-key")
_HOW = "Send the schedule's secret as a bearer token, or sign with it as GitHub or Standard Webhooks does."


async def _body(request: Request) -> bytes:
    return await request.body()


@router.post("/hooks/{name:path}")
def receive(site: Site, request: Request, name: str, body: Annotated[bytes, Depends(_body)]) -> Response:
    """Starts a run of a schedule that has `on.webhook`, and answers 202 with the run's `id`. The request must prove the
    schedule's secret, as a bearer token or by a GitHub or Standard Webhooks signature. A request that repeats a
    `webhook-id`, `X-GitHub-Delivery` or `Idempotency-Key` gets the id of the first one's run.

    Of those headers, the first that is present counts. A key belongs to one schedule and never expires, and a repeat
    does not count against `max_runs`. GitHub's `ping` gets 200 and starts nothing. A paused or disabled schedule
    answers 409. No run is made unless the answer is 202, and GitHub does not send a failed delivery again by itself.

    The secret is compared in constant time and opens nothing else, and no token opens this route. An unknown schedule
    gets the same 401 as a wrong secret. The sender never learns the run's answer.
    """
    if not (live := site.live):
        raise CronographError("No commit is applied yet.", "Send it again later.")
    secrets.load_environment(site.backend.state.root)
    secret = _secret_of(live, name)
    # The same work and the same answer for a schedule that is not there, so that no name can be found by trying.
    if not (proves(secret or random.token_hex(), request.headers, body, now().timestamp()) and secret):
        if secret:
            log.warning("hook.refused", schedule=name, address=address_of(request))
        return refusal(request, 401, "The secret is missing or wrong.", _HOW, {"www-authenticate": "Bearer"})
    if request.headers.get("x-github-event") == "ping":  # sent when a hook is made, and about nothing else
        return JSONResponse({"id": None})
    try:
        run_id = _store(site, live, name, _key(request), body)
    except LedgerError as error:  # its message says where the ledger is
        log.warning("web.unavailable", error=str(error))
        return refusal(request, 503, "The event could not be stored.", "Send it again later.")
    site.backend.wake()
    if run_id is None:
        return refusal(request, 429, f"{name} has reached its `max_runs` for today.", "Send it again tomorrow.")
    return JSONResponse({"id": run_id}, 202)


def _secret_of(live: Live, name: str) -> str | None:
    on = live.repo.schedule(name).on if name in live.repo.schedule_paths else None
    try:
        return secrets.expand(on.webhook.secret) if on and on.webhook else None
    except RunError as error:
        log.error("hook.no_secret", schedule=name, error=str(error))
        return None


def _key(request: Request) -> str | None:
    given = next(filter(None, (request.headers.get(header, "").strip() for header in _KEY_HEADERS)), None)
    return given and hashlib.sha256(given.encode()).hexdigest()


def _store(site: Site, live: Live, name: str, key: str | None, body: bytes) -> str | None:
    """Gives the run's id, or None if the schedule is past its `max_runs`."""
    with site.database.read() as connection:  # a repeat gets its run whatever has changed since
        if key and (earlier := events.started_by(connection, name, key)):
            return earlier
    if not live.repo.schedule(name).enabled:
        raise Conflict(f"{name} is disabled, so it takes no events.", "Set `enabled: true`, and send it again.")
    columns = live.columns(name, read_event(body))
    with logged_write(site.database) as connection:
        paused = schedules.locked(connection, name).paused
        if key and (earlier := events.started_by(connection, name, key)):
            return earlier
        if paused:
            raise Conflict(f"{name} is paused, so it takes no events.", "Send it again once it is resumed.")
        if event_runs.is_past_max_runs(connection, live, name):
            return None
        return event_runs.queue(connection, trigger="webhook", event_key=key, **columns)
