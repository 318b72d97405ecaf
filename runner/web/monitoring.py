"""`/healthz` and `/metrics`. Both read the ledger, so every daemon on it gives the same figures."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from types import SimpleNamespace
from typing import get_args

import sqlalchemy as sa
from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client import generate_latest
from prometheus_client.core import Metric

from runner.core.times import now
from runner.ledger import deployment, listing, schedules, spending, workers
from runner.ledger.database import LedgerError
from runner.records.run import GOOD, Status
from runner.web.metrics import family
from runner.web.site import Site

router = APIRouter(generate_unique_id_function=lambda route: route.name)


@router.get("/healthz", responses={503: {"description": "The scheduler or the database is failing."}})
@router.head("/healthz", include_in_schema=False)
def get_health(site: Site, request: Request) -> Response:
    """Answers 503 if the scheduler or the database is failing, and 200 otherwise. With a token, it also says why."""
    faults = {"scheduler": site.faults(), "database": site.backend.ledger_faults()}
    try:
        with site.database.read() as connection:
            deployment.get(connection)
    except LedgerError as error:
        faults["database"] = [str(error)]
    body: dict[str, object] = {part: "failing" if found else "ok" for part, found in faults.items()}
    every = list(dict.fromkeys(fault for found in faults.values() for fault in found))
    if every and request.state.trusted:
        body["faults"] = every
    return JSONResponse(body, 503 if every else 200)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(site: Site) -> Response:
    """Gives the metrics in the Prometheus text format."""
    with spending.reading(site.database) as connection:
        parts = (_runs, _schedules, _spend, _daemon)
        metrics = [metric for part in parts for metric in part(site, connection)]
    collected = SimpleNamespace(collect=lambda: metrics)
    return Response(generate_latest(collected), media_type="text/plain; version=0.0.4; charset=utf-8")


def _runs(site: Site, connection: sa.Connection) -> Iterator[Metric]:
    metric = family("runs")
    counts = {(name, status): 0 for name in site.schedules for status in get_args(Status)}
    for labels, count in sorted((counts | listing.run_counts(connection)).items()):
        metric.add_metric(labels, count)
    yield metric


def _schedules(site: Site, connection: sa.Connection) -> Iterator[Metric]:
    success = family("last_success_timestamp_seconds")
    lateness = family("lateness_seconds")
    paused = family("schedule_paused")
    known = schedules.every(connection)
    for name in site.schedules:
        good = listing.page(connection, 1, schedule=name, statuses=GOOD).rows
        success.add_metric([name], good[0].finished.timestamp() if good else 0)
        paused.add_metric([name], name in known and known[name].paused)
        if (seconds := listing.lateness(connection, name)) is not None:
            lateness.add_metric([name], seconds)
    yield from (success, lateness, paused)


def _spend(site: Site, connection: sa.Connection) -> Iterator[Metric]:
    spent = spending.sums(connection, ("schedule", "model"), datetime.fromtimestamp(0, UTC))
    fields = {
        "cost_usd": "usd",
        "unpriced_calls": "unpriced",
        "input_tokens": "input_tokens",
        "output_tokens": "output_tokens",
    }
    for name, field in fields.items():
        metric = family(name)
        sums: Counter[tuple[str, str]] = Counter()
        for (schedule, model), found in spent.items():
            sums[schedule or "", model] += getattr(found, field)
        for labels, total in sorted(sums.items()):
            metric.add_metric(labels, round(total, 9))  # or a sum in another order could look like a reset
        yield metric


def _daemon(site: Site, connection: sa.Connection) -> Iterator[Metric]:
    unsent, known = listing.unsent(connection), deployment.get(connection)
    outbox = family("outbox_messages")
    for status in ("pending", "failed"):
        outbox.add_metric([status], unsent[status][0] if status in unsent else 0)
    yield outbox
    age = (now() - unsent["pending"][1]).total_seconds() if "pending" in unsent else 0
    yield family("outbox_oldest_pending_seconds", age)
    yield family("workers", len(workers.alive(connection)))
    yield family("commit_rejected", bool(known and known.rejection))
    yield family("scheduler_healthy", not site.faults())
