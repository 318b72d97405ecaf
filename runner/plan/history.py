"""What runs have really cost. The ledger is only read: never made, migrated or locked."""

import os
import statistics
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import sqlalchemy as sa

from runner.core.errors import CronographError
from runner.ledger.tables import runs
from runner.plan.model import Typical
from runner.records.run import ANSWERED

RECENT_RUNS = 20


@dataclass(frozen=True)
class History:
    workflows: dict[str, Typical] = field(default_factory=dict)
    schedules: dict[str, Typical] = field(default_factory=dict)
    unread_because: str = ""
    """Why a ledger that exists was not read."""


def read_history(find_home: Callable[[], Path]) -> History:
    try:
        path = find_home() / "ledger.db"
        if os.environ.get("CRONOGRAPH_DATABASE_URL"):
            return History(unread_because="it is on a database server, and a plan uses no network")
        if not path.exists():
            return History()
        if not path.stat().st_size:
            return History(unread_because="it has been emptied to 0 bytes")
        url = sa.URL.create("sqlite", database=f"file:{quote(os.fsencode(path))}", query={"mode": "ro", "uri": "true"})
        with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
            return History(_medians(connection, runs.c.workflow), _medians(connection, runs.c.schedule))
    except (CronographError, OSError, sa.exc.DBAPIError) as error:
        return History(unread_because=str(getattr(error, "orig", None) or getattr(error, "strerror", None) or error))


def _medians(connection: sa.Connection, by: sa.Column[str]) -> dict[str, Typical]:
    """Over the latest runs that gave an answer, on their own models, at a known price."""
    place = sa.func.row_number().over(partition_by=by, order_by=runs.c.created.desc()).label("place")
    answered = (
        sa.select(by.label("name"), runs.c.known_cost_usd, place)
        .where(by.is_not(None), runs.c.status.in_(ANSWERED))
        .where(runs.c.model.is_(None), runs.c.unpriced_calls == 0)
        .subquery()
    )
    costs: dict[str, list[float]] = defaultdict(list)
    for name, usd, _ in connection.execute(sa.select(answered).where(answered.c.place <= RECENT_RUNS)):
        costs[name].append(usd)
    return {name: Typical(statistics.median(amounts), len(amounts)) for name, amounts in costs.items()}
