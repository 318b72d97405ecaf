"""Measures `recall: similar`: its quality beside `relevant`, and its speed over a full memory.

python benchmarks/memory.py quality
python benchmarks/memory.py speed [--entries N] [--url EMPTY_POSTGRESQL_URL]
"""

import argparse
import random
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from runner.content.relevance import most_relevant
from runner.core.deadline import Deadline
from runner.core.times import now
from runner.inference import encoder
from runner.inference.catalog import MODELS
from runner.inference.embedder import embed
from runner.ledger import runs, tables
from runner.ledger.database import Database
from runner.ledger.memory import remove
from runner.ledger.memory_reader import MemoryReader
from runner.nodes.memory.index import WORDS_WEIGHT, Index
from runner.nodes.memory.search import Search
from runner.records.facts import name_key

LINES = (Path(__file__).parent / "data" / "memory.txt").read_text().splitlines()
ROWS = [line.split(" | ") for line in LINES if not line.startswith("#")]
ENTRIES = [row[0] for row in ROWS]


def quality(model):
    """Every question is asked of all the entries."""
    index = Index()
    index.add(range(len(ENTRIES)), ENTRIES)
    for place, vector in enumerate(embed(model, ENTRIES, Deadline()).astype("<f2")):
        index.set_vector(place, vector)
    questions = [question for row in ROWS for question in row[1:]]
    vectors = dict(zip(questions, embed(model, questions, Deadline()), strict=True))

    def similar(weight):
        def order(question):
            scores, near = index.scores(question, vectors[question], weight)
            return [place for place in np.argsort(-scores) if near[place]]

        return order

    def report(label, order, start):
        places = range(start, len(ROWS), 2)
        counts = [
            f"{kind} in top {top}: {sum(place in order(ROWS[place][column])[:top] for place in places)}/{len(places)}"
            for column, kind in ((1, "named"), (2, "reworded"))
            for top in (1, 5)
        ]
        print(f"{label:28}", *counts, sep="   ")

    for weight in (0, 0.15, 0.3, 0.6, 1, 2):
        report(f"tuning, words weigh {weight}", similar(weight), 0)
    report("held out, relevant", lambda question: most_relevant(question, ENTRIES), 1)
    report("held out, similar", similar(WORDS_WEIGHT), 1)


def speed(model, count, url):
    """Each entry joins two of the set's, and has the mean of their vectors, so that nothing else is embedded."""
    dice, base = random.Random(0), embed(model, ENTRIES, Deadline())
    database = Database(
        sa.make_url(url).set(drivername="postgresql+psycopg") if "postgres" in url else sa.make_url(url)
    )

    def store(numbers):
        entries, facts = [], []
        for number in numbers:
            one, other = dice.sample(range(len(ENTRIES)), 2)
            vector = base[one] + base[other]
            both = {"id": number, "place": "p", "at": now(), "text": f"{ENTRIES[one]} {ENTRIES[other]} Note {number}."}
            both["vector"] = (vector / np.linalg.norm(vector)).astype("<f2").tobytes()
            where = {"workflow": "w", "segment": "s", "scope": "", "history": False, "run_id": run_id, "key": "k"}
            entries.append(both | where)
            subject, target = "user" if number % 10 == 0 else f"person {number % 5000}", f"thing {number % 20000}"
            names = {"subject": subject, "relation": "has", "object": target, "entry": number, "outside": False}
            keys = {"subject_key": name_key(subject), "object_key": name_key(target)}
            facts.append(both | names | keys | {"said": now(), "valid_from": now()})
        with database.write(sync=False) as connection:
            connection.execute(tables.memory.insert(), entries)
            connection.execute(tables.facts.insert(), facts)

    with database.write() as connection:
        run_id = runs.add(connection, workflow="w", trigger="manual", **runs.queued_here())
    for start in range(1, count + 1, 5000):
        store(range(start, min(start + 5000, count + 1)))
    if not database.is_sqlite:
        with database.write() as connection:
            connection.exec_driver_sql("ANALYZE")
    entries = Search(MemoryReader(database, "p", "", ""), lambda: model, Deadline(), print)
    facts = replace(entries, reader=replace(entries.reader, of_facts=True))
    recalls = {"similar": lambda text: entries.entries(text, 10, count), "facts": lambda text: facts.facts(text, 20)}
    stored = count
    for name, recall in recalls.items():
        took = []
        for row in ROWS[:41]:
            store([stored := stored + 1])  # as each run does, which also drops the oldest
            with database.write(sync=False) as connection:
                remove(connection, tables.memory.c.id == stored - count)
            began = time.perf_counter()
            assert recall(row[2])
            took.append(1000 * (time.perf_counter() - began))
        first, *warm = took
        median, high = statistics.median(warm), statistics.quantiles(warm, n=20)[-1]
        print(f"{name}: first {first:,.0f} ms, warm median {median:.0f} ms, 95th percentile {high:.0f} ms")
    database.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["quality", "speed"])
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--url")
    options = parser.parse_args()
    model = encoder.load(MODELS["embedder"], lambda *_: None, Deadline())
    if options.what == "quality":
        return quality(model)
    with tempfile.TemporaryDirectory() as folder:
        return speed(model, options.entries, options.url or f"sqlite:///{folder}/ledger.db")


if __name__ == "__main__":
    main()
