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
"""What an alert is about.

- `failure`: A run failed its last attempt, or its approval expired. If runs still fail, it is sent again after six
  hours.
- `recovery`: A run ended well after a `failure` alert.
- `missed`: Slots were missed and not caught up. It is sent once for each outage.
- `blocked`: A slot was skipped or queued, or cancelled a run, because an earlier run had not ended. It is sent again
  after six hours, unless that run waits for an approval.
- `stalled`: A run has not ended an hour after it should have started, and it waits for no person or batch. A run that
  is running gets its `timeout` on top. It is sent again after six hours, and never within six hours of `blocked`.
- `late`: A run has missed its `deliver_by`, or is sure to. It is sent once for the run.
- `approval`: A run waits for a person. It is sent for each question.
- `budget`: A budget is spent, or `max_runs` is reached. It takes the place of `failure`. It is sent again in the
  budget's next period, or on the next day for the budget of one run.
- `delivery`: A delivery has been put off to more than 15 minutes after its run, lacks a secret, or has failed for good.
- `quiet`: Runs have been `empty` for as long as `alert_after_empty`. It is sent again only after something new has
  come.
- `spend`: A run cost more than twice the usual. It is sent again only after a run has cost the usual.
- `commit`: The daemon rejected a commit, or has not reached the git remote for 15 minutes.
- `daemon`: The daemon cannot do its work, as on a full disk. It is sent again after an hour.
"""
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
        """What the outbox stores.

        A `webhook` target is sent an alert in this shape. `schedule` and `run` are null where they do not apply. `url`
        is the run's page if a daemon serves the dashboard, and null otherwise.
        """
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
