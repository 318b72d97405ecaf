"""Time of a search over 100,000 runs, on SQLite and on PostgreSQL. Run: python -m benchmarks.search

The runs cover three years. Each has an answer of 120 words and five titles, from 30,000 words that are as uneven as a
language's. A figure is the median of nine searches for 20 runs, with their excerpts. Exits 1 if one takes 100 ms.
"""

import itertools
import random
import statistics
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import sqlalchemy as sa

from runner.core.times import now
from runner.ledger import listing, postgres, search, search_index, tables
from runner.ledger.copying import copy_tables
from runner.ledger.database import Database
from tests.support.postgres import execute, serve_postgres

RUNS, DAYS, MOST_MS = 100_000, 1095, 100
WORDS = [f"w{number}" for number in range(30_000)]
SHARES = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SEARCHES: dict[str, tuple[str, dict[str, Any]]] = {
    "A word in no run": ("absent", {}),
    "A word in one run": ("viaduct", {}),
    "A word in about one run of 100": ("w1000", {}),
    "A word in every run": ("w0", {}),
    "Five common words": ("w0 w1 w2 w3 w4", {}),
    "A word in all of the oldest half": ("early", {}),
    "Two common words that never meet": ("odd even", {}),
    "A common word, one schedule": ("w0", {"schedule": "s7"}),
    "A common word, schedule and statuses": ("w0", {"schedule": "s7", "statuses": ["failed", "degraded"]}),
    "A common word, a status that no run has": ("w0", {"statuses": ["cancelled"]}),
    "A common word, from the middle on": ("w0", {"before": RUNS // 2}),
}


def fill(database: Database) -> None:
    dice, moment = random.Random(1), now()

    def line(count: int) -> str:
        return " ".join(dice.choices(WORDS, cum_weights=SHARES, k=count))

    for first in range(0, RUNS, 2000):
        runs, terms = [], []
        for number in range(first, first + 2000):
            marks = ["odd" if number % 2 else "even", *["early"] * (number < RUNS / 2), *["viaduct"] * (number == 9)]
            answer = "\n\n".join([*(f"- {line(24)}." for _ in range(5)), " ".join(["w0", *marks])])
            run = {"id": f"{dice.getrandbits(48):012x}", "workflow": "w", "schedule": f"s{number % 40}"}
            run |= {"status": dice.choices(("succeeded", "degraded", "failed"), (90, 6, 4))[0], "trigger": "schedule"}
            run |= {"created": moment - timedelta(days=DAYS * (1 - number / RUNS)), "answer": answer, "brief": None}
            runs.append(run)
            terms += search_index.rows_of(SimpleNamespace(**run), "\n".join(line(6) for _ in range(5)))
        with database.write(sync=False) as connection:
            connection.execute(tables.runs.insert(), runs)
            connection.execute(tables.search_terms.insert(), terms)


def copy(source: Database, target: Database, url: str) -> None:
    """The index is built after the rows are in, which is several times quicker."""
    [(definition,)] = execute(url, "SELECT pg_get_indexdef('search_index'::regclass)")
    execute(url, "DROP INDEX search_index")
    with source.read() as old, target.write() as new:
        copy_tables(old, new)
    execute(url, definition)
    execute(url, "VACUUM ANALYZE")


def measure(database: Database, words: str, filters: dict[str, Any]) -> tuple[float, list[tuple[str, str]]]:
    if "before" in filters:
        with database.read() as connection:
            filters = {"before": listing.find(connection, limit=filters["before"])[-1]}
    times = []
    for _ in range(9):
        start = time.perf_counter()
        with database.read() as connection:
            hits = search.search(connection, words, limit=20, **filters)
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times), [(hit.run.id, hit.excerpt) for hit in hits]


def main() -> int:
    slowest = 0.0
    with tempfile.TemporaryDirectory() as folder, serve_postgres() as server:
        url = f"{server.url}/postgres"
        local = Database(sa.URL.create("sqlite", database=str(Path(folder) / "ledger.db")))
        shared = Database(postgres.parse_url(url))
        fill(local)
        copy(local, shared, url)
        print(f"{'ms':<42}{'found':>6}{'SQLite':>8}{'PostgreSQL':>12}")
        for name, wanted in SEARCHES.items():
            (local_ms, hits), (shared_ms, same) = (measure(database, *wanted) for database in (local, shared))
            assert hits == same, f"The databases differ: {name}"
            print(f"{name:<42}{len(hits):>6}{local_ms:>8.1f}{shared_ms:>12.1f}")
            slowest = max(slowest, local_ms, shared_ms)
        shared.close()
    return slowest >= MOST_MS


if __name__ == "__main__":
    sys.exit(main())
