"""Alerts. Each has a key and is sent once, and no kind can flood a target."""

import json
import os
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Literal

import sqlalchemy as sa

from runner.content.items import digest
from runner.content.markdown import escape, fenced, link
from runner.core import events
from runner.core.errors import RunError
from runner.core.times import iso, now
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.templates import render_text
from runner.ledger import outbox, workers

Kind = Literal[
    "failure",
    "recovery",
    "missed",
    "blocked",
    "stalled",
    "late",
    "approval",
    "budget",
    "delivery",
    "quiet",
    "spend",
    "commit",
    "daemon",
]
Address = dict[str, Any]
"""A target as its file spells it, with no secret filled in."""

MOST_PER_HOUR = 5
"""Limit: A schedule sends up to {} alerts of one kind in an hour. The last one says so, and the rest are only logged.
`approval` and `recovery` alerts are always sent.
"""
# Each approval needs its own answer, and a recovery only follows a failure that was sent.
_NEVER_HELD_BACK = ("approval", "recovery")
_LAST_FOR_NOW = f"This is alert {MOST_PER_HOUR} of its kind in an hour. Any more in that hour go only to the log."


@dataclass(frozen=True, kw_only=True)
class Alert:
    kind: Kind
    about: str
    """With the kind, what makes it the same alert."""
    title: str
    lines: tuple[str, ...] = ()
    """Plain text."""
    report: tuple[str, ...] = ()
    """Lines whose layout matters, such as lint's."""
    schedule: str | None = None
    run: str | None = None
    url: str | None = None
    """Of the run's page."""

    def key(self, address: Address) -> str:
        return f"alert-{digest(json.dumps([self.kind, self.about, {**address, 'name': None}], sort_keys=True))}"

    def addressed(self, address: Address) -> Address:
        """A file's path may use `run`. An alert that concerns no run has an id of its own."""
        if "file" not in address:
            return address
        facts = {"id": self.run or self.key(address)[-12:], "date": f"{now():%Y-%m-%d}", "time": f"{now():%H:%M}"}
        variables = {"run": facts | {"schedule": self.schedule or "", "commit": ""}}
        try:
            return {"file": os.path.expanduser(render_text(address["file"], variables))}  # noqa: PTH111
        except RunError:  # it names what only a delivery has, and an alert must still land somewhere
            return {"file": f"alerts/{self.key(address)}.md"}

    def message(self) -> dict[str, Any]:
        lines = [line for line in self.lines if line]
        payload = {"version": 1, "alert": self.kind, "schedule": self.schedule, "run": self.run, "time": iso(now())}
        blocks = [escape(line) for line in (f"{self.title}.", *lines)]
        blocks += [fenced("", self.report)] if self.report else []
        blocks += [link(self.url, self.url)] if self.url else []
        payload |= {"title": self.title, "message": "\n".join([*lines, *self.report]), "url": self.url}
        return {"title": self.title, "text": "\n\n".join(blocks), "payload": payload}


def addresses_of(schedule: Schedule, settings: Settings) -> list[Address]:
    return list(schedule.data.get("alert", settings.data.get("alert", [])))


def raise_alert(connection: sa.Connection, alert: Alert, addresses: list[Address] | None) -> bool:
    """False if it was held back, as too many of its kind have just been sent."""
    if all(outbox.has(connection, alert.key(address)) for address in addresses or ()):
        return True
    if alert.kind not in _NEVER_HELD_BACK:
        sent = outbox.alerts_since(connection, alert.kind, alert.schedule, now() - timedelta(hours=1))
        if sent >= MOST_PER_HOUR:
            events.warning("alert.held_back", kind=alert.kind, schedule=alert.schedule, title=alert.title)
            return False
        if sent == MOST_PER_HOUR - 1:
            alert = replace(alert, lines=(*alert.lines, _LAST_FOR_NOW))
    if alert.run and (pages := workers.pages_url(connection)):
        alert = replace(alert, url=f"{pages}/runs/{alert.run}")
    for number, address in enumerate(addresses or (), 1):
        name = address.get("name") or f"alert-{number}"
        columns = {"alert": alert.kind, "schedule": alert.schedule, "target": name, "address": alert.addressed(address)}
        outbox.add(connection, alert.key(address), message=alert.message(), **columns)
    return True
