"""What runs have really cost. The ledger is only read: never made, migrated or locked."""

import os
import sqlite3
import statistics
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from runner.core.errors import CronographError
from runner.ledger.home import find_home
from runner.plan.model import Typical
from runner.records.run import ANSWERED

RECENT_RUNS = 20


@dataclass(frozen=True)
class History:
    workflows: dict[str, Typical] = field(default_factory=dict)
    schedules: dict[str, Typical] = field(default_factory=dict)
    unread_because: str = ""
    """Why a ledger that exists was not read."""


def read_history(root: Path) -> History:
    try:
        path = find_home(root) / "ledger.db"
        if os.environ.get("CRONOGRAPH_DATABASE_URL"):
            return History(unread_because="it is on a database server, and a plan uses no network")
        if not path.exists():
            return History()
        if not path.stat().st_size:
            return History(unread_because="it has been emptied to 0 bytes")
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as ledger:
            return History(_medians(ledger, "workflow"), _medians(ledger, "schedule"))
    except (CronographError, OSError, sqlite3.Error) as error:
        return History(unread_because=str(getattr(error, "strerror", None) or error))


def _medians(ledger: sqlite3.Connection, by: str) -> dict[str, Typical]:
    """Over the latest runs that gave an answer, on their own models, at a known price."""
    answered = f"""
        SELECT {by}, known_cost_usd, row_number() OVER (PARTITION BY {by} ORDER BY created DESC) AS place FROM runs
        WHERE {by} IS NOT NULL AND status IN {ANSWERED} AND model IS NULL AND unpriced_calls = 0"""
    costs: dict[str, list[float]] = defaultdict(list)
    for name, usd, _ in ledger.execute(f"SELECT * FROM ({answered}) WHERE place <= {RECENT_RUNS}"):
        costs[name].append(usd)
    return {name: Typical(statistics.median(amounts), len(amounts)) for name, amounts in costs.items()}
