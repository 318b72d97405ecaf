import contextlib
import os
import sqlite3
from datetime import UTC, datetime

import pytest
from sqlalchemy.dialects import registry

from runner.core.deadline import Deadline
from runner.sources.sql import run
from tests.support.news import run_slot
from tests.support.postgres import PASSWORD, execute, free_port

DAILY = """
CREATE TABLE daily (service TEXT, errors INTEGER);
INSERT INTO daily VALUES ('web', 7), ('o''brien', 41), ('api', 12);
CREATE TABLE counted (id SERIAL);
"""
ALL = "select service, errors from daily order by errors desc"
COUNTING = "with recursive n(i) as (select 1 union all select i + 1 from n)"


@pytest.fixture
def file(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "m.db")) as connection:
        connection.executescript(DAILY)
    return f"sqlite:///{tmp_path}/m.db"


@pytest.fixture
def server(postgres_url):
    execute(postgres_url, DAILY)
    return postgres_url


@pytest.fixture
def other(file):
    registry.register("other", "sqlalchemy.dialects.sqlite.pysqlite", "dialect")
    return file.replace("sqlite", "other", 1)


@pytest.fixture(params=["file", "server", "other"])
def url(request):
    return request.getfixturevalue(request.param)


def rows(reading):
    assert reading.error is None
    return [item["row"] for item in reading.items]


def fetched(record):
    return [item["row"] for item in record["outputs"].get("news", [])]


def test_rows_keep_their_order_and_every_column(read, url):
    found = read({"sql": url, "query": "select service, errors, 1 as errors, 2 as errors_2 from daily order by 2"})
    assert [list(row.items()) for row in rows(found)] == [
        [("service", service), ("errors", errors), ("errors_3", 1), ("errors_2", 2)]
        for service, errors in [("web", 7), ("api", 12), ("o'brien", 41)]
    ]
    assert (found.items[0]["title"], found.items[0]["source"]) == ("web · 7 · 1 · 2", "database")


def test_parameters_are_bound(read, url):
    query = "select ':name 5%' as a, errors from daily /* :no */ where service = :name and errors > :n; -- it's :no"
    source = {"sql": url, "query": query, "params": {"name": "o'brien", "n": 40, "unused": None}}
    assert rows(read(source)) == [{"a": ":name 5%", "errors": 41}]
    assert rows(read(source | {"params": {"name": "x' or '1'='1", "n": 0}})) == []
    assert ":n" in read(source | {"params": {"name": "web"}}).error


def test_a_list_is_one_parameter(read, file, server):
    for url, among in ((file, "in (select value from json_each(:names))"), (server, "= any(:names)")):
        source = {"sql": url, "query": f"select errors from daily where service {among}", "params": {"names": ["api"]}}
        assert rows(read(source)) == [{"errors": 12}]


@pytest.mark.parametrize("query", ["delete from daily", "drop table daily", "select 1; delete from daily"])
def test_nothing_is_written(read, url, query):
    assert read({"sql": url, "query": query}).error
    assert len(rows(read({"sql": url, "query": ALL}))) == 3


def test_postgresql_values_become_json(read, server):
    query = r"""select 2.50::numeric a, :day::date b, '\xff'::bytea c, null d, '{{1,2}}'::int[] e, $$:x$$ f,
        (array[1,2,3])[2:3] g, 'NaN'::float h, random() < :two i"""
    assert rows(read({"sql": server, "query": query, "params": {"day": "2027-01-04", "two": 2}})) == [
        {
            "a": 2.5,
            "b": "2027-01-04",
            "c": r"\xff",
            "d": None,
            "e": [[1, 2]],
            "f": ":x",
            "g": [2, 3],
            "h": "nan",
            "i": True,
        }
    ]


def test_a_parameter_reaches_a_query_that_is_run_under_guard(read, server):
    execute(server, "create function echo(word text) returns text language plpgsql as 'begin return word; end'")
    source = {"sql": server, "query": "select echo(:word) as word", "params": {"word": "tea"}}
    assert rows(read(source)) == [{"word": "tea"}]
    assert read(source | {"query": "select nextval('counted_id_seq'), :word"}).error


def test_what_is_cut_is_a_warning(read, file, monkeypatch):
    monkeypatch.setattr(run, "MAX_ROWS", 2)
    found = read({"sql": file, "query": f"{COUNTING} select hex(zeroblob(3000)) as long from n"})
    assert found.warnings == ["only the first 2 rows were read: narrow the query", "cut 2 values to 4,000 characters"]
    assert [len(row["long"]) for row in rows(found)] == [4000, 4000]
    assert len({item["id"] for item in found.items}) == 2


def test_a_query_that_never_ends_is_stopped(read, file):
    found = read({"sql": file, "query": f"{COUNTING} select max(i) from n"}, deadline=Deadline().within(0.3, "It"))
    assert found.error == "it was not read before the time ran out"


@pytest.mark.parametrize("scheme", ["postgresql", "mysql"])
def test_the_policy_names_the_hosts(read, scheme):
    found = read({"sql": f"{scheme}://127.0.0.1:{free_port()}/x", "query": ALL}, allowed_hosts=["example.com"])
    assert found.error == "policy.hosts does not allow the database's host"


def test_a_path_stays_in_the_repo(read, root, file):
    (root / "daily.sql").write_text(DAILY)
    assert len(rows(read({"sql": "daily.sql", "query": ALL}))) == 3
    assert read({"sql": "../m.db", "query": ALL}).error == "the path leaves the repo"


def test_no_record_holds_the_password(project, fetch, server):
    os.environ["DB"] = server.replace(PASSWORD, "wrong")
    record = fetch({"sql": "${DB}", "query": ALL}, code=1)
    assert "refused the user name or password" in str(record)
    assert "wrong" not in str(record) + project.said()


@pytest.mark.parametrize("ledger", ["sqlite", "postgresql"])
def test_columns_keep_their_order_in_the_ledger_and_in_a_replay(project, fetch, file, ledger, request):
    if ledger == "postgresql":
        os.environ["CRONOGRAPH_DATABASE_URL"] = request.getfixturevalue("postgres_url")
    record = fetch({"sql": file, "query": "select service as zz, errors as a, 0 as mmm from daily"})
    os.unlink(file.removeprefix("sqlite:///"))  # noqa: PTH108
    assert list(fetched(project.cli("runs show", record["id"], "--json"))[0]) == ["zz", "a", "mmm"]
    assert "o'brien" in str(project.cli("replay", record["id"], "--json"))


def test_the_filters_of_a_fetch(fetch, file):
    source = {"name": "Daily", "sql": file, "query": ALL}
    cut = fetch(source, limit=2, since="1h")
    assert [row["errors"] for row in fetched(cut)] == [41, 12]
    assert "Daily: `limit` kept the first 2 of 3 rows." in str(cut["warnings"])
    assert fetch(source, limit=3)["warnings"] == []
    assert fetched(fetch(source, include="api", exclude="errors")) == [{"service": "api", "errors": 12}]


def test_new_only_gives_rows_that_changed(mornings_of_rows, file):
    assert mornings_of_rows() == [41, 12, 7]
    with contextlib.closing(sqlite3.connect(file.removeprefix("sqlite:///"))) as connection:
        connection.executescript("update daily set errors = 8 where service = 'web'")
    assert mornings_of_rows() == [8]


@pytest.fixture
def mornings_of_rows(project, file):
    news = {"type": "fetch", "new_only": True, "sources": [{"sql": file, "query": ALL}]}
    project.workflow({"nodes": {"news": news, "out": {"type": "output"}}, "edges": ["news -> out"]})
    project.write("schedules/s.yaml", {"workflow": "w", "cron": "0 7 * * *", "timezone": "UTC"})
    days = iter(range(1, 9))
    return lambda: [row["errors"] for row in fetched(run_slot(project, datetime(2026, 3, next(days), 7, tzinfo=UTC)))]


@pytest.mark.parametrize("field", ["sql", "query"])
def test_lint_refuses_a_template(project, field):
    source = {"sql": "${DB}", "query": ALL, field: "x {{ inputs.text }}"}
    project.workflow(
        {"nodes": {"a": {"type": "fetch", "sources": [source]}, "b": {"type": "output"}}, "edges": ["a -> b"]}
    )
    assert "template" in project.cli("lint", code=1)


def test_an_input_cannot_supply_a_query(project, file):
    nodes = {"news": {"type": "fetch", "sources": "{{ inputs.sources }}"}, "out": {"type": "output"}}
    inputs = {"sources": {"type": "array", "default": [{"sql": file, "query": ALL}]}}
    project.workflow({"inputs": inputs, "nodes": nodes, "edges": ["news -> out"]})
    record = project.run(code=1)
    assert "write a query in the workflow" in str(record)
    assert "brien" not in str(record)


def test_a_stand_in_is_plain_rows_or_events(project):
    sources = [{"name": "db", "sql": "${DB}", "query": ALL}, {"calendar": "${TEAM}"}]
    nodes = {"news": {"type": "fetch", "sources": sources}, "out": {"type": "output"}}
    project.workflow({"nodes": nodes, "edges": ["news -> out"]})
    project.write("cronograph.yaml", {"timezone": "Europe/Oslo"})
    given = {"db": [{"id": 3, "published": True}], "news": [{"title": "Stand-up", "start": "9:15"}, {"title": "Fair"}]}
    expected = [
        {"row": {"id": 3, "published": True}},
        {"start": "2027-01-04", "end": "2027-01-05", "all_day": True},
        {"start": "2027-01-04T09:15:00+01:00", "all_day": False},
    ]
    cases = [{"name": "a day", "sources": given, "expect": {"outputs": {"news": expected}}}]
    project.write("workflows/w.tests.yaml", cases)
    assert "1 passed" in project.cli("test")
    given["news"][0]["start"] = "soon"
    project.write("workflows/w.tests.yaml", cases)
    assert "'soon' is not a time such as 09:15" in project.cli("lint", code=1)
    assert [rule for _, _, rule in project.findings()] == ["schema"]


def test_lint_reports_a_parameter_that_params_lacks(project):
    query = "select ':a', b::text, c[1:n] from t where day = :day and n > :least -- :d"
    source = {"sql": "${METRICS_URL}", "query": query, "params": {"day": 1, "leest": 2}}
    nodes = {"rows": {"type": "fetch", "sources": [source]}, "out": {"type": "output"}}
    project.workflow({"nodes": nodes, "edges": ["rows -> out"]})
    (finding,) = project.cli("lint --json", code=1)
    assert (finding["line"], finding["message"]) == (6, "The query uses :least, which is not under `params`.")
