import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from runner.language.prices import RateLimit
from runner.ledger import rates
from runner.ledger.state import State
from runner.ledger.tables import rate_uses
from tests.support.flows import ending, flow, node
from tests.support.models import Answer
from tests.support.project import until


class Ledger:
    def __init__(self, project):
        self.database = State(project.root).database

    def goes(self, call, tokens, *limits):
        with self.database.write() as connection:
            return rates.take(connection, call, limits, tokens) is None

    def rows(self):
        with self.database.read() as connection:
            return connection.execute(rate_uses.select().order_by(rate_uses.c.id)).all()

    def wait(self, seconds):
        for row in self.rows():
            with self.database.write() as connection:
                earlier = row.at - timedelta(seconds=seconds)
                connection.execute(rate_uses.update().where(rate_uses.c.id == row.id).values(at=earlier))


@pytest.fixture
def ledger(project, either_database):
    return Ledger(project)


def set_up(project, rate, **agent):
    project.write("cronograph.yaml", {"models": {"default": {"model": "openai:gpt-4o-mini", "rate": rate}}})
    project.workflow(flow("q -> a -> out", a=node("agent", retries=0, **agent)))


def test_callers_at_once_never_pass_the_rate(project, ledger):
    ledgers, start = [Ledger(project) for _ in range(6)], threading.Barrier(6)

    def ask(number):
        start.wait()
        return sum(ledgers[number].goes(f"{number}.{call}", 1, RateLimit("a", 5, None)) for call in range(4))

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(ask, range(6))) == 5


def test_a_call_larger_than_the_allowance_goes_alone_and_is_not_overtaken(ledger):
    limit = RateLimit("a", None, 100)
    assert [ledger.goes(*call, limit) for call in [("small", 10), ("large", 500), ("later", 10)]] == [
        True,
        False,
        False,
    ]
    for _ in range(6):
        ledger.wait(9)
        assert not ledger.goes("large", 500, limit)
    ledger.wait(7)
    assert [ledger.goes("later", 10, limit), ledger.goes("large", 500, limit)] == [False, True]


def test_a_waiting_call_whose_process_died_loses_its_place(ledger):
    limit = RateLimit("a", None, 100)
    assert [ledger.goes("small", 10, limit), ledger.goes("large", 500, limit)] == [True, False]
    ledger.wait(11)
    assert ledger.goes("later", 10, limit)


def test_each_alias_on_the_way_has_its_own_count(ledger):
    shared, own = RateLimit("shared", 2, None), RateLimit("own", 1, None)
    calls = [("1", own, shared), ("2", shared), ("3", shared), ("4", RateLimit("other", 1, None))]
    assert [ledger.goes(call, 1, *limits) for call, *limits in calls] == [True, True, False, True]


def test_another_process_waits_for_the_minute_and_a_cancel_ends_its_wait(project, model, ledger):
    set_up(project, {"requests": 1})
    project.run("go")
    first = project.start("run w go")
    until(lambda: any(row.waiting for row in ledger.rows()))
    assert len(model.requests) == 1
    ledger.wait(60)
    assert (first.wait(60), len(model.requests)) == (0, 2)
    second = project.start("run w go")
    until(lambda: any(row.waiting for row in ledger.rows()))
    project.cli("runs cancel", project.runs("running")[0]["id"])
    assert (second.wait(60), len(model.requests), [row.waiting for row in ledger.rows()]) == (1, 2, [False])


def test_the_wait_ends_with_the_nodes_timeout(project, model):
    set_up(project, {"tokens": 1000})
    project.run("go")
    set_up(project, {"tokens": 1000}, timeout="1s")
    record = project.run("go", code=1)
    assert (ending(record), len(model.requests)) == (("failed", "a", "timeout"), 1)
    assert "the `rate` of the alias 'default'" in record["error"]["message"]


def test_a_call_counts_as_what_it_used_and_a_scripted_one_not_at_all(project, model):
    set_up(project, {"tokens": 2500})
    turns = iter([Answer(usage=(30, 20)), Answer(status=503), Answer(usage=(5, 5))])
    model.answer = lambda prompt: next(turns)
    for code in (0, 1, 0):
        project.run("go", code=code)
    project.run("go", replies={"a": "Hello."})
    assert [row.tokens for row in Ledger(project).rows()] == [50, 0, 10]
