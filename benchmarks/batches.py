"""What a digest of 100 stories is billed with batches, and whether it is on time: `python -m benchmarks.batches`.

One real daemon, and loopback servers that follow the providers' batch APIs. The replies are made up: one story in ten
needs a revision, and a live call takes 0.2 seconds. The bill is the server's own count of tokens at the listed prices,
halved in a batch. It exits 1 if a batched digest is billed over 0.55 of a live one, or any digest is late.
"""

import argparse
import contextlib
import itertools
import os
import re
import sys
import tempfile
import threading
import time
from datetime import UTC, datetime
from pathlib import Path

from runner.ledger import runs
from runner.ledger.state import State
from tests.support.batches import serve_batches
from tests.support.models import Answer
from tests.support.postgres import serve_postgres
from tests.support.project import Project, until
from tests.support.web import serve

STORIES, TARGET = 100, 0.55
MODELS = {"anthropic": ("claude-haiku-4-5", "", (1, 5)), "openai": ("gpt-4o-mini", "/v1", (0.15, 0.6))}
CASES = ("live", "ends", "half, then cancelled", "never ends")
_START_SECONDS = 15


def answer(prompt):
    wrong = int(re.search(r"harbour (\d+)", prompt)[1]) % 10 == 0 and "900" not in prompt
    return Answer("It cost 900 dollars." if wrong else "Ships came in.", usage=(len(prompt) // 4, 60), wait=0.2)


def period_ending_in(seconds):
    """`every` counts from the epoch, so a long period that divides a coming second has one slot in the benchmark."""
    slots = itertools.count(int(time.time()) + seconds)
    return next(f"{period}s" for slot in slots for period in range(1000, 100_000) if slot % period == 0)


def prepare(project, stack, provider, case, deliver_by):
    server, site = stack.enter_context(serve_batches()), stack.enter_context(serve())
    server.answer = answer
    if case == "ends":
        server.on_create = lambda batch: threading.Timer(2, server.finish, [batch]).start()
    elif case == "half, then cancelled":
        server.on_cancel = lambda batch: threading.Timer(2, server.finish, [batch, STORIES // 2]).start()
    name, model = f"{provider}-{CASES.index(case)}", MODELS[provider]
    arrived = []
    site.routes["*"] = lambda request: arrived.append(datetime.now(UTC)) or ""
    fetch = {"type": "fetch", "sources": [{"files": "stories/*.txt"}], "limit": STORIES}
    nodes = {"news": fetch, "sum": {"type": "summarise", "max_items": STORIES}, "out": {"type": "output"}}
    project.workflow({"model": name, "nodes": nodes, "edges": ["news -> sum -> out"]}, name)
    alias = {"model": f"{provider}:{model[0]}", "base_url": server.url + model[1], "batch": case != "live"}
    schedule = {"workflow": name, "deliver_by": f"{deliver_by}s", "deliver": [{"webhook": site.url}]}
    return name, alias, schedule, server, arrived


def measure(project, provider, deliver_by):
    """The four cases run side by side, a few seconds apart. Gives whether all met their targets."""
    for number in range(STORIES):
        project.write(f"workflows/stories/{number}.txt", f"The harbour {number} reopened. " + "Ships came in. " * 200)
    with contextlib.ExitStack() as stack:
        stack.callback(project.stop_processes)
        cases = {case: prepare(project, stack, provider, case, deliver_by) for case in CASES}
        project.write("cronograph.yaml", {"models": {name: alias for name, alias, *_ in cases.values()}})
        for place, (name, _, schedule, *_) in enumerate(cases.values()):
            project.write(f"schedules/{name}.yaml", schedule | {"every": period_ending_in(_START_SECONDS + 4 * place)})
        project.commit()
        daemon = project.start("daemon")
        until(lambda: daemon.poll() is not None or all(case[-1] for case in cases.values()), deliver_by + 120)
        assert daemon.poll() is None, daemon.log()
    met, bills = True, {}
    for case, (name, _, _, server, arrived) in cases.items():
        (record,) = project.cli("runs list --json --schedule", name)
        with State(project.root).database.read() as connection:
            took = (arrived[0] - runs.get(connection, record["id"]).due).total_seconds()
        price = MODELS[provider][2]
        bills[case] = sum((i * price[0] + o * price[1]) / (2e6 if half else 1e6) for (i, o), half in server.billed)
        share, passed = (
            bills[case] / bills["live"],
            sum(item["checked"] == "passed" for item in record["outputs"]["sum"]),
        )
        print(
            f"{provider}, {case}: {passed} stories, {len(server.batches)} batches, {len(server.live)} live calls, "
            f"billed ${bills[case]:.4f} ({share:.2f} of live), recorded ${record['cost_usd']:.4f}, "
            f"delivered after {took:.0f} of {deliver_by} s"
        )
        met &= passed == STORIES and took <= deliver_by and (case != "ends" or share <= TARGET)
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--provider", choices=MODELS, action="append")
    parser.add_argument("--deliver-by", type=int, default=60, metavar="SECONDS")
    parser.add_argument("--postgres", action="store_true")
    args, met = parser.parse_args(), True
    for name in [name for name in os.environ if name.startswith("CRONOGRAPH_")]:
        del os.environ[name]  # never the user's own ledger or model
    for provider in args.provider or MODELS:
        with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
            project = Project(Path(folder))
            os.environ["CRONOGRAPH_HOME"] = str(project.home)
            if args.postgres:
                os.environ["CRONOGRAPH_DATABASE_URL"] = f"{stack.enter_context(serve_postgres()).url}/postgres"
            met &= measure(project, provider, args.deliver_by)
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
