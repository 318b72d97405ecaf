"""Starts the schedules that have `on.after`.

The transaction that ends a run marks it as unannounced, in whichever process that is. A daemon's transaction clears
the mark and queues the followers, so a crash on either side neither loses nor doubles one.
"""

import functools
from collections import defaultdict
from typing import Any

import sqlalchemy as sa

from runner.core import events as log
from runner.core.errors import Refused
from runner.core.times import now
from runner.language.event_inputs import Event
from runner.language.repo import Repo
from runner.language.triggers import Causes
from runner.ledger import deployment, events, records, runs, schedules
from runner.ledger.database import Database
from runner.ledger.logged import logged_write
from runner.lint.linter import Linter
from runner.records.run import ANSWERED
from runner.runs import event_runs, stopping
from runner.runs.admission import Live

Followers = dict[str, dict[str, Causes]]
"""For each schedule, the enabled ones that start after it."""


@functools.lru_cache(1)
def _followers_in(repo: Repo) -> Followers:
    found: Followers = defaultdict(dict)
    for name in sorted(repo.schedule_paths):  # the order in which their locks are taken
        if (schedule := repo.schedule(name)).enabled:
            causes = Causes.of(schedule, repo)
            for cause in causes.names:
                found[cause][name] = causes
    return dict(found)


def written_to_follow(repo: Repo, name: str) -> list[str]:
    """In a working tree, where any other schedule may be broken."""
    linter, known = Linter(repo, reviewing=False), repo.schedule_paths
    others = (linter.schedule(other) for other, paths in known.items() if "after" in repo.document(paths[0]).text)
    return [other.name for other in others if other and other.enabled and name in Causes.of(other, repo).names]


def start_followers(database: Database, live: Live) -> None:
    """Of every run that has ended since this was last done. It is safe for several daemons to do at once."""
    while True:
        with database.read() as connection:
            ended = events.unannounced(connection)
        if not ended:
            return
        for run_id in ended:
            with logged_write(database) as connection:
                if not (applied := deployment.get(connection)) or applied.commit != live.pin.commit:
                    return  # until the new commit is loaded
                if (run := runs.locked(connection, run_id)).unannounced:
                    runs.update(connection, run_id, unannounced=None)
                    for name, causes in _followers_in(live.repo).get(run.schedule, {}).items() if run.finished else ():
                        _announce(connection, live, name, causes, run)


def _announce(connection: sa.Connection, live: Live, name: str, causes: Causes, run: runs.RunRow) -> None:
    if schedules.locked(connection, name).paused:
        return
    if not causes.together:
        if run.status in ANSWERED:
            _start(connection, live, name, records.get(connection, run.id).as_json(), f"after {run.id}")
        return
    events.hold(connection, name, run)
    held = events.held(connection, name)
    if all(cause in held for cause in causes.awaited(live.repo.schedule)):
        events.use_held(connection, name)
        ended = records.assemble(connection, [runs.get(connection, held[one]) for one in causes.names if one in held])
        _start(connection, live, name, {"runs": [record.as_json() for record in ended]}, f"after {run.id}")


def _start(connection: sa.Connection, live: Live, name: str, body: dict[str, Any], key: str) -> None:
    if events.started_by(connection, name, key):
        return
    columns = live.without_inputs(name) | {"trigger": "after", "event_key": key}
    if event_runs.is_past_max_runs(connection, live, name):
        skipped = {"status": "skipped", "reason": "max_runs", "finished": now(), "alert": None}
        log.warning("run.skipped", id=runs.add(connection, **columns | skipped), schedule=name, reason="max_runs")
        return
    try:
        columns |= live.columns(name, Event(body))
    except Refused as error:
        stopping.fail_unstarted(connection, error, **columns)
    else:
        event_runs.queue(connection, **columns)
