"""Time of each page with 100,000 runs in the ledger, against 1,000. Run: python -m benchmarks.pages [sqlite|postgres]

Both ledgers hold the same 30 days, so the large one is also a hundred times as busy. The two servers run in this
process and are asked in turns. Exits 1 if a page takes over twice as long.
"""

import contextlib
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx

from runner.ledger import costs, listing, spend_totals
from runner.ledger.state import State
from runner.web.server import serving
from runner.web.site import Backend
from tests.support.postgres import execute, serve_postgres
from tests.support.project import Project
from tests.web import history

SIZES = (1_000, 100_000)
REPEATS = 15
MOST = 2
COUNTS_EVERY_RUN = "/metrics"
"""It is measured, and not held to the limit."""
ADDRESSES = [
    *("/", "/runs", "/runs?before={deep}", "/runs?schedule=release-notes&status=failed", "/runs/{run}"),
    *("/runs/{run}/graph.svg", "/schedules/morning-brief", "/schedules/morning-brief?before={deep}"),
    *("/schedules/morning-brief/feed.atom", "/cost", "/cost?days=90", "/api/runs", "/healthz", "/api/schedules"),
    *(f"/api/cost?days=31&by={by}" for by in (*costs.GROUPINGS, "label:team")),
    COUNTS_EVERY_RUN,
]


@contextlib.contextmanager
def served(count: int, folder: Path, server: str | None) -> Iterator[Callable[[str], float]]:
    """Gives a function that times one request, in milliseconds."""
    if server:
        execute(f"{server}/postgres", f"CREATE DATABASE runs_{count}")
    os.environ["CRONOGRAPH_DATABASE_URL"] = f"{server}/runs_{count}" if server else ""
    project = Project(folder)
    commits, state = history.write_repo(project), State(project.root, project.home)
    live = history.apply(project, state)
    newest = history.fill(state, live, commits, count)
    history.waiting(state, live, "A draft.")
    start = time.perf_counter()
    spend_totals.catch_up(state.database)
    print(f"Summing the calls of {count:,} runs, as after an upgrade, took {time.perf_counter() - start:.1f} s.")
    if server:
        execute(f"{server}/runs_{count}", "VACUUM ANALYZE")  # as the server does by itself within minutes
    with state.database.read() as connection:
        deep = listing.page(connection, count // 2).rows[-1].id
    headers = {"authorization": f"Bearer {os.environ['CRONOGRAPH_TOKEN']}"}
    with (
        contextlib.closing(state.database),
        serving(Backend(state, lambda: live, list, lambda: None), "127.0.0.1", 0) as url,
        httpx.Client(base_url=url, headers=headers, timeout=600) as client,
    ):

        def time_request(address: str) -> float:
            start = time.perf_counter()
            client.get(address.format(run=newest, deep=deep)).raise_for_status()
            return (time.perf_counter() - start) * 1000

        yield time_request


def compare(database: str) -> dict[str, float]:
    """Each address's ratio."""
    ratios = {}
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(serve_postgres()).url if database == "postgres" else None
        timers = [stack.enter_context(served(count, folder / str(count), server)) for count in SIZES]
        print(f"{f'ms on {database}':<46}{SIZES[0]:>9,}{SIZES[1]:>9,}{'ratio':>7}")
        for address in ADDRESSES:
            rounds = [[timer(address) for timer in timers] for _ in range(REPEATS)]
            small, large = map(statistics.median, zip(*rounds, strict=True))
            ratios[address] = large / small
            print(f"{address:<46}{small:>9.1f}{large:>9.1f}{large / small:>7.1f}")
    return ratios


def main() -> int:
    os.environ["CRONOGRAPH_TOKEN"] = "a-token-for-the-benchmark"
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "Benchmark", f"GIT_{role}_EMAIL": "benchmark@example.com"})
    results = [compare(database) for database in sys.argv[1:] or ("sqlite", "postgres")]
    return any(ratio > MOST for one in results for address, ratio in one.items() if address != COUNTS_EVERY_RUN)


if __name__ == "__main__":
    sys.exit(main())
