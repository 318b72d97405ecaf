import contextlib
import os
import sqlite3
import threading
import tracemalloc

import pytest

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.kinds.tool import ToolError
from runner.sql.rows import Rows
from runner.tools.sql.run import fetch_rows
from runner.tools.sql.spec import Sql
from tests.support.postgres import PASSWORD, execute, free_port
from tests.support.project import until

SHOP = """
CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT NOT NULL, price NUMERIC(6,2));
INSERT INTO item VALUES (1, 'Tea', 2.5), (2, 'Café 100%', 4), (3, 'Air', NULL);
CREATE VIEW priced AS SELECT name FROM item WHERE price IS NOT NULL;
"""
ITEMS = Rows(["id", "name", "price"], [[1, "Tea", 2.5], [2, "Café 100%", 4], [3, "Air", None]], False)
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


class Shop:
    def __init__(self, project, database):
        self.root, self.folder = project.root, project.root / "workflows/w"
        self.tool = {"type": "sql", "database": database}

    def fetch(self, sql, deadline=None, **fields):
        return fetch_rows(Sql.build(self.tool | fields), self.folder, self.root, sql, deadline or Deadline(), None)

    def refusal(self, sql, **fields):
        with pytest.raises(ToolError) as raised:
            self.fetch(sql, **fields)
        return str(raised.value)

    def files(self):
        return {path: path.read_bytes() for path in self.root.parent.rglob("*") if path.is_file()}


@pytest.fixture
def script(project):
    project.write("workflows/w/shop.sql", SHOP)
    return Shop(project, "shop.sql")


@pytest.fixture
def file(project):
    with contextlib.closing(sqlite3.connect(project.write("workflows/w/shop #1?.db", b""))) as connection:
        connection.executescript(f"PRAGMA journal_mode = WAL; {SHOP}")
    return Shop(project, "shop #1?.db")


@pytest.fixture
def server(project, postgres_url):
    execute(postgres_url, SHOP)
    os.environ["SHOP"] = postgres_url
    return Shop(project, "${SHOP}")


@pytest.fixture(params=["script", "file", "server"])
def shop(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["script", "file"])
def sqlite(request):
    return request.getfixturevalue(request.param)


def test_tables_then_schema_then_query(agent, shop):
    tables, schema, one, unknown, rows, write = agent.given(shop.tool).results(
        ("t_list_tables", {}),
        ("t_schema", {}),
        ("t_schema", {"table": "PRICED"}),
        ("t_schema", {"table": "items"}),
        ("t_query", {"sql": "SELECT name, price FROM item WHERE name LIKE '%a%' ORDER BY id; -- all\n"}),
        ("t_query", {"sql": "DELETE FROM item"}),
    )
    assert tables == "item\npriced"
    assert schema.startswith("CREATE TABLE item (") and "name text not null" in schema.lower()
    assert one.startswith("CREATE VIEW priced") and schema.endswith(one)
    assert unknown == "Error: There is no table 'items'. Did you mean 'item'?"
    assert rows.startswith('["name", "price"]\n["Tea", 2.5]\n["Café 100%", 4]\n') and rows.endswith(" rows]")
    assert write.startswith("Error: ") and write.endswith("The database is read-only, and takes one SELECT at a time.")


def test_rows_are_limited(shop):
    assert shop.fetch("SELECT * FROM item ORDER BY id", max_rows=3) == ITEMS
    assert shop.fetch(f"{COUNTING} SELECT i FROM n", max_rows=2) == Rows(["i"], [[1], [2]], True)
    assert shop.fetch("SELECT id, id FROM item WHERE id > 9") == Rows(["id", "id"], [], False)


def test_size_is_limited(agent, shop):
    wide = f"{COUNTING} SELECT '{'x' * 200_000}' AS x FROM n"
    found = shop.fetch(wide)
    assert (len(found.rows), found.truncated) == (49, True)
    (result,) = agent.given(shop.tool, max_input_tokens=500_000).results(("t_query", {"sql": wide}))
    assert result.splitlines()[-2:] == [
        f'["{"x" * 2000} [cut from 200,000 characters]"]',
        "[The first 9 rows. There are more: narrow or aggregate the query.]",
    ]


def test_time_is_limited(shop):
    assert shop.refusal(f"{COUNTING} SELECT count(*) FROM n", timeout="1s") == "The query timed out after 1s."


def test_text_that_is_no_query_is_an_error(shop):
    for sql in ("", "-- nothing", "SELECT nope FROM item", "SELECT 1\0; SELECT 2", "SELECT '\ud800'"):
        assert shop.refusal(sql)


def test_no_write_gets_through(shop):
    for sql in (
        "INSERT INTO item VALUES (4, 'Pie', 1) RETURNING id",
        "UPDATE item SET price = 0",
        "DROP VIEW priced",
        "CREATE TEMP TABLE more (a INTEGER)",
        "WITH few AS (SELECT 1) DELETE FROM item RETURNING id",
        "SELECT 1; DELETE FROM item",
        "COMMIT; DELETE FROM item; COMMIT",
    ):
        assert shop.refusal(sql)
    assert shop.fetch("SELECT * FROM item ORDER BY id") == ITEMS


def test_sqlite_touches_no_file(sqlite):
    before = sqlite.files()
    for sql in (
        f"ATTACH '{sqlite.folder}/other.db' AS other",
        f"VACUUM INTO '{sqlite.folder}/copy.db'",
        "VACUUM",
        "PRAGMA query_only = OFF",
        "PRAGMA journal_mode = DELETE",
        "PRAGMA writable_schema = ON",
        "PRAGMA page_size = 512",
        "SELECT * FROM pragma_database_list",
        f"SELECT load_extension('{sqlite.folder}/nothing')",
        "SELECT zeroblob(2000000)",
    ):
        assert sqlite.refusal(sql)
    assert sqlite.fetch("SELECT * FROM item") == ITEMS
    assert sqlite.files() == before


def test_sqlite_s_own_ways_of_reading_work(project, script):
    project.write(
        "workflows/w/shop.sql",
        f"{SHOP} BEGIN; CREATE VIRTUAL TABLE f USING fts5(a); INSERT INTO f VALUES ('red fox');".encode("utf-16"),
    )
    assert script.fetch("SELECT a FROM f WHERE f MATCH 'fox'").rows == [["red fox"]]
    assert script.fetch("SELECT value FROM json_each('[7]')").rows == [[7]]
    assert [row[1] for row in script.fetch("PRAGMA table_info(item)").rows] == ITEMS.columns
    assert script.fetch("SELECT x'00ff', CAST(x'ff' AS TEXT), 9e999").rows == [["\\x00ff", "\ufffd", "inf"]]


def test_a_sqlite_url_sees_what_another_program_wrote(file):
    os.environ["LIVE"] = f"sqlite:///{file.folder}/live.db"
    with contextlib.closing(sqlite3.connect(file.folder / "live.db")) as writer:
        writer.executescript(f"PRAGMA journal_mode = WAL; {SHOP}")
        assert file.fetch("SELECT * FROM item", database="${LIVE}") == ITEMS


def test_an_empty_script_is_an_empty_database(project, agent, script):
    project.write("workflows/w/shop.sql", "-- nothing yet")
    assert agent.given(script.tool).results(("t_list_tables", {})) == ["(nothing)"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.sql", "CREATE TABEL a (b);", 'a.sql does not load into SQLite: near "TABEL": syntax error.'),
        ("a.sql", "ATTACH 'b.db' AS b;", "a.sql does not load into SQLite: too many attached databases - max 0."),
        ("a.db", "Only text. " * 99, "The database cannot be read: file is not a database."),
    ],
)
def test_a_broken_file_costs_nothing(project, agent, name, content, message):
    project.write(f"workflows/w/{name}", content)
    assert agent.given({"type": "sql", "database": name}).error() == ("tool", f"The tool 't' cannot start. {message}")


def test_a_path_stays_in_the_repo(project, script):
    (project.root.parent / "outside.sql").write_text(SHOP)
    assert script.refusal("SELECT 1", database="../../../outside.sql") == "../../../outside.sql is outside the repo."


def test_only_an_address_is_outside():
    databases = ["a.db", "data/a.sql", "${URL}", "postgresql://host/db", "sqlite:////data/a.db"]
    assert [Sql.build({"database": database}).outside for database in databases] == [False, False, True, True, True]


def test_postgres_stays_read_only_even_for_a_superuser(server, postgres_url):
    execute(
        postgres_url,
        "CREATE SEQUENCE ticket; CREATE FUNCTION wipe() RETURNS int AS 'DELETE FROM item RETURNING id' LANGUAGE sql",
    )
    for sql in (
        "SET TRANSACTION READ WRITE",
        "SELECT 1; SET TRANSACTION READ WRITE; DELETE FROM item; COMMIT",
        "SELECT 1; COMMIT; BEGIN READ WRITE; DELETE FROM item; COMMIT",
        "SELECT set_config('transaction_read_only', 'off', true), wipe()",
        "SELECT set_config('default_transaction_read_only', 'off', false), wipe()",
        "SELECT set_config('transaction_read_only', NULL, true), wipe()",
        "SELECT nextval('ticket')",
        "WITH gone AS (DELETE FROM item RETURNING id) SELECT * FROM gone",
        "SELECT * INTO copied FROM item",
        "SELECT * FROM item FOR UPDATE",
        "DO $$ BEGIN DELETE FROM item; END $$",
        "COPY item TO STDOUT",
    ):
        assert server.refusal(sql), sql
    assert execute(postgres_url, "SELECT count(*), nextval('ticket') FROM item") == [(3, 1)]


def test_postgres_moves_no_sequence(server, postgres_url):
    reset = "set_config('transaction_read_only', NULL, true)"
    execute(
        postgres_url,
        f"""CREATE SEQUENCE ticket; CREATE VIEW unlocked AS SELECT {reset};
        CREATE FUNCTION bump() RETURNS bigint LANGUAGE plpgsql
            AS $$ BEGIN RESET transaction_read_only; RETURN nextval('ticket'); END $$""",
    )
    for sql in (
        f"SELECT {reset}, nextval('ticket')",
        f"SELECT {reset}, setval('ticket', 50) FROM item",
        f"SELECT {reset}, nextval('ticket'), set_config('transaction_read_only', 'on', true)",
        f"VALUES ({reset}), (nextval('ticket')::text)",
        f"SELECT query_to_xml($$SELECT {reset}, next$$ || $$val('ticket')$$, true, true, '')",
        "SELECT *, nextval('ticket') FROM unlocked",
        "SELECT bump()",
    ):
        assert "read-only" in server.refusal(sql, max_rows=1), sql
    assert execute(postgres_url, "SELECT nextval('ticket')") == [(1,)]


def test_postgres_runs_a_function_that_only_reads(server, postgres_url):
    execute(
        postgres_url,
        """CREATE SEQUENCE ticket; CREATE FUNCTION label(int) RETURNS text LANGUAGE plpgsql
            AS $$ BEGIN RETURN (SELECT name FROM item WHERE id = $1); END $$""",
    )
    found = server.fetch("SELECT label(id) FROM item ORDER BY id DESC;", max_rows=2)
    assert found == Rows(["label"], [["Air"], ["Café 100%"]], True)
    assert server.fetch("SELECT label(9) WHERE false") == Rows(["label"], [], False)


def test_postgres_refuses_a_function_that_it_cannot_guard(server, postgres_url):
    role = postgres_url.rpartition("/")[2]
    execute(
        postgres_url,
        f"""CREATE SEQUENCE ticket; CREATE FUNCTION one() RETURNS int AS 'SELECT 1' LANGUAGE sql;
        CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'; REVOKE TEMP ON DATABASE {role} FROM PUBLIC""",
    )
    os.environ["SHOP"] = postgres_url.replace("postgresql://postgres:", f"postgresql://{role}:")
    assert server.fetch("SELECT one()").rows == [[1]]
    execute(postgres_url, f"GRANT USAGE ON ticket TO {role}")
    assert server.fetch("SELECT 1").rows == [[1]]
    if int(execute(postgres_url, "SHOW server_version_num")[0][0]) < 160000:
        assert "a role that has only SELECT" in server.refusal("SELECT one()")


def test_sqlite_refuses_a_large_value(script):
    assert len(script.fetch("SELECT hex(zeroblob(400000))").rows[0][0]) == 800_000
    assert "larger than 1 MB" in script.refusal("SELECT zeroblob(1000001)")


def test_postgres_keeps_a_large_value_on_the_server(server):
    assert len(server.fetch("SELECT repeat('x', 1000000)").rows[0][0]) == 1_000_000
    large = "repeat('x', 8000000)"
    tracemalloc.start()
    try:
        for value in (large, f"ARRAY[{large}]", f"to_jsonb({large})", f"ROW({large})", "'x'::char(8000000)"):
            assert "larger than 1 MB" in server.refusal(f"SELECT 1, {value}"), value
        assert "row is too large" in server.refusal("SELECT " + ", ".join(["repeat('x', 900000)"] * 12))
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()
    assert server.fetch(f"VALUES ('a'), ({large})", max_rows=1) == Rows(["column1"], [["a"]], True)
    assert len(server.refusal("SELECT repeat('x', 100000)::int")) < 3000


def test_postgres_takes_a_query_however_it_ends(server):
    for end in ("", ";", " ; ;\n", " -- a; b", "; -- it's; done", "; /* ; */ ;"):
        assert server.fetch(f"SELECT ';--' AS a, NULL AS a{end}") == Rows(["a", "a"], [[";--", None]], False)
    assert server.fetch("SELECT") == Rows([], [[]], False)


def test_postgres_values_are_json(server):
    sql = """SELECT 1.50, 2.00, 'NaN'::numeric, true, DATE '2027-01-04', 'infinity'::date, INTERVAL '1 day',
        '{"a": [1]}'::jsonb, ARRAY[0.5], '\\x00ff'::bytea, '00000000-0000-0000-0000-000000000000'::uuid"""
    uuid = "00000000-0000-0000-0000-000000000000"
    assert server.fetch(sql).rows == [
        [1.5, 2, "NaN", True, "2027-01-04", "infinity", "1 day", {"a": [1]}, [0.5], "\\x00ff", uuid]
    ]


def test_postgres_shows_keys_and_comments_of_what_the_role_may_read(agent, server, postgres_url):
    role = postgres_url.rpartition("/")[2]
    execute(
        postgres_url,
        f"""CREATE SCHEMA sales; CREATE TABLE sales."Order" (id int PRIMARY KEY, item int REFERENCES item);
        COMMENT ON TABLE sales."Order" IS 'One a sale'; COMMENT ON COLUMN sales."Order".item IS 'What was sold';
        CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}';
        GRANT USAGE ON SCHEMA sales TO {role}; GRANT SELECT ON sales."Order" TO {role}""",
    )
    os.environ["SHOP"] = postgres_url.replace("postgresql://postgres:", f"postgresql+psycopg://{role}:")
    assert agent.given(server.tool).results(("t_list_tables", {}), ("t_schema", {})) == [
        'sales."Order"',
        '/* One a sale */\nCREATE TABLE sales."Order" (\n  id integer NOT NULL,\n  item integer /* What was sold */,\n'
        "  PRIMARY KEY (id),\n  FOREIGN KEY (item) REFERENCES item(id)\n);",
    ]


def test_cancelling_ends_the_statement_on_the_server(server, postgres_url):
    def sleepers():
        return execute(postgres_url, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")[0][0]

    deadline = Deadline()
    threading.Thread(target=lambda: until(sleepers) and deadline.cancelled.set()).start()
    with pytest.raises(RunError, match="cancelled"):
        server.fetch("SELECT set_config('statement_timeout', '0', true), pg_sleep(600)", deadline, timeout="10m")
    until(lambda: not sleepers())


def test_a_failed_connection_costs_nothing_and_shows_no_password(project, agent, server, postgres_url):
    agent.given(server.tool, retries=0)
    for url, message in {
        postgres_url.replace(PASSWORD, "hush1"): "The server refused the user name or password.",
        postgres_url + "x": "The server has no such database or user.",
        postgres_url.replace(
            PASSWORD, "hush%zz"
        ): "The URL is not valid. Percent-encode any @, / or % in the password.",
        f"postgres://a:hush2@127.0.0.1:{free_port()}/a": "The database server could not be reached.",
        "mysql://a:hush3@127.0.0.1/a": "`database` is not a postgresql:// or sqlite:/// URL.",
    }.items():
        os.environ["SHOP"] = url
        assert agent.error() == ("tool", f"The tool 't' cannot start. {message}")
        assert "hush" not in project.said()
    assert b"hush" not in project.stored() and PASSWORD.encode() not in project.stored()
    del os.environ["SHOP"]
    assert agent.error()[0] == "secret"


def test_the_host_policy_covers_a_database(project, agent, server):
    project.write("cronograph.yaml", "policy: {hosts: [db.example.com]}")
    message = "The tool 't' cannot start. policy.hosts does not allow the database's host."
    assert agent.given(server.tool).error() == ("policy", message)
    project.write("cronograph.yaml", "policy: {hosts: [127.0.0.1]}")
    assert agent.results(("t_list_tables", {})) == ["item\npriced"]
