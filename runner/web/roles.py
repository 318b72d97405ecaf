"""The role that each route needs. One that is not listed here is closed to every named token."""

from collections.abc import Sequence

from fastapi.routing import iter_route_contexts
from starlette.routing import BaseRoute

from runner.outbox.feedback_links import PATH as FEEDBACK_LINK

OPEN = "open"
"""It needs no token, and checks for itself whatever else it needs."""
UNLISTED = "unlisted"

_ROUTES = {
    OPEN: (
        "GET /healthz",
        "GET /sign-in",
        "POST /sign-in",
        "POST /hooks/{name:path}",
        f"GET {FEEDBACK_LINK}",
        f"POST {FEEDBACK_LINK}",
    ),
    "read": (
        "GET /",
        "GET /cost",
        "GET /feedback",
        "GET /metrics",
        "GET /runs",
        "GET /runs/{run_id}",
        "GET /runs/{run_id}/calls/{number}",
        "GET /runs/{run_id}/graph.svg",
        "GET /runs/{run_id}/stories/{number}",
        "GET /schedules/{name}",
        "GET /schedules/{name}/feed.atom",
        "GET /static",
        "POST /sign-out",
        "GET /api/cost",
        "GET /api/feedback",
        "GET /api/openapi.json",
        "GET /api/runs",
        "GET /api/runs/{run_id}",
        "GET /api/runs/{run_id}/messages",
        "GET /api/schedules",
        "GET /api/schedules/{name}/recordings",
        "GET /api/status",
    ),
    "approve": (
        "POST /runs/{run_id}/answer",
        "POST /api/runs/{run_id}/approve",
        "POST /api/runs/{run_id}/reject",
    ),
    "operate": (
        "POST /runs/{run_id}/cancel",
        "POST /runs/{run_id}/retry",
        "POST /schedules/{name}/pause",
        "POST /schedules/{name}/resume",
        "POST /schedules/{name}/trigger",
        "POST /api/runs/{run_id}/cancel",
        "POST /api/runs/{run_id}/retry",
        "POST /api/schedules/{name}/pause",
        "POST /api/schedules/{name}/resume",
        "POST /api/schedules/{name}/trigger",
    ),
}
NEEDED = {route: role for role, routes in _ROUTES.items() for route in routes}


def role_needed(routes: Sequence[BaseRoute], method: str, path: str) -> str | None:
    """That of the route which will serve the request. None if no route will."""
    for route in iter_route_contexts(routes):
        if route.path_regex.match(path) and (not route.methods or method in route.methods):
            return NEEDED.get(f"{'GET' if method == 'HEAD' else method} {route.path}", UNLISTED)
    return None
