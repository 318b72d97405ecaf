"""Trades a named token, or the shared token and a name, for a cookie."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from runner.content.text import printable
from runner.content.values import shorten
from runner.web.access import SESSION_SECONDS, Access
from runner.web.callers import Caller
from runner.web.rendering import page

LONGEST_NAME = 100
_OWN_PATH = re.compile(r"(/[\w.~ -]+)+")
Field = Annotated[str, Form()]

router = APIRouter(include_in_schema=False)


def form(request: Request, status: int, *, back_to: str, name: str = "", error: str = "") -> Response:
    headers = {"www-authenticate": "Bearer"} if status == 401 else None
    return page(request, "sign_in.html", status, headers, back_to=_own(back_to), name=name, error=error)


def address_of(request: Request) -> str:
    """Uvicorn takes it from `X-Forwarded-For` when a proxy on this machine sends that."""
    return request.client.host[:100] if request.client else ""


def _own(path: str) -> str:
    return path if _OWN_PATH.fullmatch(path) else "/"


@router.get("/sign-in")
def show_form(request: Request) -> Response:
    """Asks for a token."""
    return form(request, 200, back_to="/")


@router.post("/sign-in")
def sign_in(request: Request, token: Field = "", name: Field = "", back_to: Field = "/") -> Response:
    """Signs the browser in."""
    access: Access = request.app.state.access
    name = shorten(printable(name), LONGEST_NAME)
    if not (caller := access.holder_of(token.encode(errors="replace"), address_of(request))):
        return form(request, 401, back_to=back_to, name=name, error="That is not the token.")
    if not (caller.name or name):
        return form(request, 400, back_to=back_to, error="Give your name. The record keeps it with what you decide.")
    response = RedirectResponse(_own(back_to), 303)
    secure = request.headers.get("origin", "").startswith("https://")  # true also behind a proxy that ends TLS
    session = access.session_for(caller if caller.name else Caller(name))
    # Lax, or the link in an alert would always ask for the token again.
    response.set_cookie(access.cookie, session, SESSION_SECONDS, httponly=True, samesite="lax", secure=secure)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    """Signs the browser out."""
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(request.app.state.access.cookie)
    return response
