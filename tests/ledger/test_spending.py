"""The totals give what the calls themselves give, whatever happens and in whatever order."""

import contextlib
import os
import random
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from runner.ledger import costs, pruning, runs, spend_totals, spending, tables
from runner.ledger.database import LedgerError
from runner.ledger.state import State
from runner.ledger.tables import calls
from tests.formats import frozen
from tests.support.flows import flow

FIRST, DAY = datetime(2027, 1, 28, tzinfo=UTC), timedelta(days=1)
ALL_TIME = datetime.fromtimestamp(0, UTC), datetime(2100, 1, 1, tzinfo=UTC)
GROUPINGS = [*costs.GROUPINGS, "label:team"]
KILLED_BEFORE_IT_COMMITS = """
import os, pathlib, signal, sys
from runner.ledger import spend_totals
from runner.ledger.state import State

with State(pathlib.Path(sys.argv[1])).database.write() as connection:
    assert spend_totals.sum_some(connection, 1000)
    os.kill(os.getpid(), signal.SIGKILL)
"""


class Crash(Exception):
    pass


class History:
    """Costs are multiples of 2**-10, so that their sum is the same in any order."""

    def __init__(self, database, seed):
        self.database, self.dice, self.runs, self.open = database, random.Random(seed), [], []

    def go(self, steps):
        moves = [self.start, self.ask, self.answer, self.release, self.sum_some, self.move_commit, self.prune]
        for _ in range(steps):
            (move,) = self.dice.choices(moves, (3, 12, 10, 1, 3, 1, 0.3)) if self.runs else [self.start]
            crashes = move in (self.sum_some, self.move_commit) and self.dice.random() < 0.3
            with contextlib.suppress(Crash), self.database.write(sync=False) as connection:
                move(connection)
                if crashes:
                    raise Crash

    def start(self, connection):
        pick = self.dice.choice
        shared = {"schedule": pick(["a", "b", None]), "labels": pick([None, {"team": "x"}, {"team": "x", "to": "y"}])}
        columns = {"workflow": pick("vw"), "commit": pick(["c1", "c2", None]), "finished": pick([FIRST, None])}
        self.runs.append(
            shared | {"run_id": runs.add(connection, trigger="manual", status="failed", **shared, **columns)}
        )

    def ask(self, connection):
        pick = self.dice.choice
        at = FIRST + timedelta(days=pick(range(5)), minutes=pick([0, 15, 1110, 1380]), microseconds=pick([-1, 0, 1]))
        call = pick(self.runs[-4:]) | {"key": "k", "node": pick("mn"), "model": pick("pq"), "workflows": "/", "at": at}
        self.open.append(connection.execute(calls.insert(), call | {"answered": False}).inserted_primary_key[0])

    def _take(self):
        return calls.c.id == (self.open.pop(self.dice.randrange(len(self.open))) if self.open else -1)

    def answer(self, connection):
        usd = self.dice.choice([None, 0, *[self.dice.randrange(999) / 1024] * 18])
        tokens = {"input_tokens": self.dice.randrange(2**32), "output_tokens": self.dice.randrange(99)}
        connection.execute(calls.update().where(self._take()).values(answered=True, cost_usd=usd, **tokens))

    def release(self, connection):
        connection.execute(calls.delete().where(self._take()))

    def sum_some(self, connection):
        spend_totals.sum_some(connection, self.dice.randint(1, 8))

    def move_commit(self, connection):
        run = runs.locked(connection, self.dice.choice(self.runs)["run_id"])
        spend_totals.withdraw(connection, run.id)
        runs.update(connection, run.id, commit=self.dice.choice(["c1", "c3"]))

    def prune(self, connection):
        pruning.prune(connection, FIRST + DAY, 3)


def plain_sums(connection, start, end, key):
    """As `Sums` has them, from every call."""
    query = sa.select(calls, costs.LABELS.label("stored"), tables.runs.c.commit).select_from(calls.join(tables.runs))
    groups, firsts = defaultdict(list), {}
    for call in connection.execute(query.where(calls.c.answered).order_by(calls.c.id)):
        firsts.setdefault(call.run_id, call.id)
        if start <= call.at < end:
            groups[key(call)].append(call)
    return {
        group: (
            min(call.at for call in some),
            len(some),
            sum(firsts[call.run_id] == call.id for call in some),
            sum(call.cost_usd is None for call in some),
            pytest.approx(sum(call.cost_usd or 0 for call in some), abs=1e-13),
            sum(call.input_tokens for call in some),
            sum(call.output_tokens for call in some),
        )
        for group, some in groups.items()
    }


def check(database, dice):
    start = FIRST + DAY * dice.randrange(-1, 5)
    with database.read() as connection:
        for period in ((start, start + DAY * dice.randint(1, 4)), ALL_TIME):
            for by in GROUPINGS:
                assert spending.spend(connection, by, *period) == costs.spend(connection, by, *period)
            lines = {(line.first.date(), *line[:4]): line[4:] for line in spending.lines(connection, *period)}
            assert lines == plain_sums(
                connection, *period, lambda call: (call.at.date(), call.schedule, call.model, call.commit, call.stored)
            )
        start += timedelta(minutes=dice.choice([0, 15, 1110, 1380]))  # as a month starts in some zone
        plain = plain_sums(connection, start, ALL_TIME[1], lambda call: call.schedule)
        found = spending.by_schedule(connection, start)
        assert {name: one[1:] for name, one in found.items()} == {name: one[1:] for name, one in plain.items()}


def waiting(database):
    with database.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(calls).where(tables.UNSUMMED))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
def test_the_totals_match_the_calls_after_any_history(project, either_database, seed):
    history = History(State(project.root).database, seed)
    for _ in range(8):
        history.go(30)
        check(history.database, history.dice)
    spend_totals.catch_up(history.database)
    assert waiting(history.database) == 0
    check(history.database, history.dice)


@pytest.mark.long
def test_several_daemons_sum_at_once_and_one_is_killed(project, either_database):
    histories = [History(State(project.root).database, seed) for seed in range(3)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda one: [(one.go(40), check(one.database, one.dice)) for _ in range(3)], histories))
    with histories[0].database.write() as connection:
        histories[0].ask(connection)
        histories[0].answer(connection)
    before = waiting(histories[0].database)
    assert subprocess.run([sys.executable, "-c", KILLED_BEFORE_IT_COMMITS, project.root]).returncode == -9
    assert waiting(histories[0].database) == before
    spend_totals.catch_up(histories[0].database)
    check(histories[0].database, histories[0].dice)


@pytest.mark.long
def test_the_totals_go_on_from_format_1_and_through_a_copy(project, postgres_url):
    frozen.commit_repo(project, frozen.FORMATS / "1")
    frozen.restore_sqlite(frozen.FORMATS / "1", project.home / "ledger.db")
    history = History(State(project.root).database, 7)
    assert waiting(history.database) > 0
    check(history.database, history.dice)
    history.go(100)
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    assert project.cli("copy-state --json")["spend_totals"] > 0
    history.database = State(project.root).database
    for _ in range(2):
        check(history.database, history.dice)
        history.go(60)


def test_a_retry_on_a_later_commit_takes_its_spend_along(project, model):
    project.workflow(
        flow("q -> a -> out", {"model": "openai:gpt-4o-mini"}, out={"type": "output", "text": "{{ 1 / 0 }}"})
    )
    project.commit()
    project.write("workflows/note.md", "Not committed.")
    project.edit("workflows/w.yaml", "1 / 0", "2 / 0")
    failed, database = project.run("Hi", code=1), State(project.root).database
    spend_totals.catch_up(database)
    project.edit("workflows/w.yaml", "2 / 0", "2")
    commit = project.commit()
    project.cli("runs retry", failed["id"])
    with database.read() as connection:
        assert [(row.name, row.calls) for row in spending.spend(connection, "commit", *ALL_TIME)] == [(commit, 2)]


def test_a_reader_sums_a_backlog_and_still_answers_if_it_cannot_write(project, monkeypatch):
    monkeypatch.setattr(spending, "_MOST_UNSUMMED", 1)
    history = History(State(project.root).database, 0)
    history.sum_some = history.move_commit = lambda connection: None
    history.go(40)

    def refuse(**_):
        raise LedgerError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(history.database, "write", refuse)
        with spending.reading(history.database) as connection:
            assert spending.spend(connection, "day", *ALL_TIME) == costs.spend(connection, "day", *ALL_TIME) != []
    assert waiting(history.database) > 1
    with spending.reading(history.database):
        assert waiting(history.database) == 0
