"""Puts the routes behind the gate."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from runner.core.errors import CronographError
from runner.ledger.spending import SpendCache
from runner.web import api, feed, forms, monitoring, pages, signing_in
from runner.web.access import Access, find_token
from runner.web.backend import Backend
from runner.web.problems import explain
from runner.web.request_filter import RequestFilter


def create_app(backend: Backend) -> FastAPI:
    app = FastAPI(
        title="Cronograph",
        version=version("cronograph"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both load scripts from another host
        redoc_url=None,
        redirect_slashes=False,
        # An address may hold a feed's key, so none goes to a collector that the environment names.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.backend, app.state.access, app.state.spending = backend, Access(find_token(backend.state)), SpendCache()
    for routes in (api, feed, forms, monitoring, pages, signing_in):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (CronographError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, explain)
    app.add_middleware(RequestFilter, access=app.state.access)
    return app
