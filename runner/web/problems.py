"""A request that cannot be served: JSON for a program, and a page for a person.

The body of an error is `{"error": ..., "hint": ...}`, which says what is wrong and how to mend it.

| Status | Meaning |
|---|---|
| 400 | A parameter or the body is wrong. |
| 401 | The token, or a webhook's secret, is missing or wrong. |
| 403 | The token's role does not allow this, or the request came from another site. |
| 404 | There is no such run or schedule. |
| 408 | The body came too slowly. |
| 409 | The run or the schedule is in no state for this, as with a second answer to one approval. |
| 413 | The body is too large. |
| 429 | Too many wrong tokens were tried, or a webhook's schedule has reached its `max_runs`. |
| 503 | The ledger or the run's files cannot be read. |
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from http import HTTPStatus

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from runner.content.text import printable
from runner.content.values import shorten
from runner.core import events
from runner.core.errors import CronographError, Refused
from runner.runs.approvals import NotWaiting
from runner.security.secrets import redact
from runner.web.access import TooManyAttempts
from runner.web.rendering import is_for_readers, page

FOR_PROGRAMS = ("/api/", "/hooks/", "/metrics", "/healthz")


class NotFound(Refused):
    pass


class Conflict(Refused):
    """The request is sound, and what it names is in no state for it."""


@dataclass(frozen=True)
class Problem:
    error: str
    hint: str


def is_for_programs(request: Request) -> bool:
    return str(request.scope["path"]).startswith(FOR_PROGRAMS)


def safe_to_show(message: str, hint: str) -> Problem:
    return Problem(*(shorten(printable(redact(text)), 1000) for text in (message, hint)))


def refusal(
    request: Request, status: int, message: str, hint: str = "", headers: Mapping[str, str] | None = None
) -> Response:
    problem = safe_to_show(message, hint)
    if is_for_programs(request):
        return JSONResponse(asdict(problem), status, headers)
    return page(request, "problem.html", status, headers, problem=problem, heading=HTTPStatus(status).phrase)


def explain(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return refusal(request, 400, *_invalid(error))
    if isinstance(error, HTTPException):
        message = "There is nothing at this address" if error.status_code == 404 else error.detail.rstrip(".")
        return refusal(request, error.status_code, f"{message}.", headers=error.headers)
    if isinstance(error, TooManyAttempts):
        return refusal(request, 429, error.message, error.hint, {"retry-after": str(error.seconds)})
    if not isinstance(error, CronographError):  # the server goes on to log it
        return refusal(request, 500, "Cronograph failed to serve this.", "The daemon's log has the details.")
    if (status := status_of(error)) == 503:
        events.warning("web.unavailable", error=str(error))
        if is_for_readers(request):  # its message says where the ledger is
            return refusal(request, status, "Feedback cannot be taken just now.", "Try again later.")
    return refusal(request, status, error.message, error.hint)


def status_of(error: CronographError) -> int:
    statuses = ((NotFound, 404), (Conflict, 409), (NotWaiting, 409), (Refused, 400))
    return next((status for kind, status in statuses if isinstance(error, kind)), 503)


def _invalid(error: RequestValidationError) -> tuple[str, str]:
    first = error.errors()[0]
    place, *path = first["loc"]
    if first["type"] == "json_invalid":
        return "The body is not JSON.", f"{first['ctx']['error']}, at character {path[0]}."
    if first["type"] == "extra_forbidden":
        return f"The {place} has an unknown field, {path[0]!r}.", "/api/openapi.json lists the fields."
    return f"`{path[0]}` in the {place} is not valid." if path else f"The {place} is not valid.", f"{first['msg']}."
