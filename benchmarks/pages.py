"""CPU time of each page with 100,000 runs in the ledger, against 1,000. Run: python -m benchmarks.pages

Both ledgers hold the same 30 days, so the large one is also a hundred times as busy. The server runs in this process,
and the client's own time is left out. Exits 1 if a page takes over three times as long.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import httpx

from runner.ledger import listing
from runner.ledger.state import State
from runner.web.server import serving
from runner.web.site import Backend
from tests.support.project import Project
from tests.web import history

SIZES = (1_000, 100_000)
REPEATS = 9
MOST = 3
# These count or sum all that they cover each time. They are measured, and not held to the limit.
NOT_PAGES = ("/metrics", "/api/schedules", "/api/cost")


def cpu_ms(client: httpx.Client, address: str) -> float:
    before = time.process_time() - time.thread_time()
    client.get(address).raise_for_status()
    return (time.process_time() - time.thread_time() - before) * 1000


def measure(count: int, folder: Path) -> dict[str, tuple[float, float]]:
    """For each address: the first request, and the median of those after it."""
    project = Project(folder)
    commits, state = history.write_repo(project), State(project.root, project.home)
    live = history.apply(project, state)
    newest = history.fill(state, live, commits, count)
    history.waiting(state, live, "A draft.")
    with state.database.read() as connection:
        deep = listing.page(connection, count // 2).rows[-1].id
    addresses = [
        *("/", "/runs", "/runs?before={deep}", "/runs?schedule=release-notes&status=failed", "/runs/{run}"),
        *("/runs/{run}/graph.svg", "/schedules/morning-brief", "/schedules/morning-brief?before={deep}"),
        *("/schedules/morning-brief/feed.atom", "/cost", "/cost?days=90", "/api/runs", "/healthz", *NOT_PAGES),
    ]
    headers = {"authorization": f"Bearer {os.environ['CRONOGRAPH_TOKEN']}"}
    with (
        serving(Backend(state, lambda: live, list, lambda: None), "127.0.0.1", 0) as url,
        httpx.Client(base_url=url, headers=headers, timeout=600) as client,
    ):
        times = {}
        for address in addresses:
            repeats = 3 if address in NOT_PAGES else REPEATS
            first, *later = (cpu_ms(client, address.format(run=newest, deep=deep)) for _ in range(repeats + 1))
            times[address] = first, statistics.median(later)
    state.database.close()
    return times


def main() -> int:
    os.environ["CRONOGRAPH_TOKEN"] = "a-token-for-the-benchmark"
    os.environ.pop("CRONOGRAPH_DATABASE_URL", None)
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "Benchmark", f"GIT_{role}_EMAIL": "benchmark@example.com"})
    with tempfile.TemporaryDirectory() as folder:
        small, large = (measure(count, Path(folder) / str(count)) for count in SIZES)
    print(f"{'ms of CPU':<46}{SIZES[0]:>9,}{SIZES[1]:>9,}{'ratio':>7}{'first':>9}{'first':>9}")
    ratios = {address: large[address][1] / small[address][1] for address in small}
    for address, ratio in ratios.items():
        (first_small, usual_small), (first_large, usual_large) = small[address], large[address]
        print(f"{address:<46}{usual_small:>9.1f}{usual_large:>9.1f}{ratio:>7.1f}{first_small:>9.0f}{first_large:>9.0f}")
    return any(ratio > MOST for address, ratio in ratios.items() if address not in NOT_PAGES)


if __name__ == "__main__":
    sys.exit(main())
