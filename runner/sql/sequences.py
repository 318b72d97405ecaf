"""Keeps a query from moving a sequence, which no rollback undoes.

Before PostgreSQL 16 a query can reset `transaction_read_only`, and no setting of the session or the role prevents it.
In parallel mode, though, the server lets nothing change a setting or a sequence. So a query that might is run in it.

That takes the `TEMP` privilege. Without it, such a query is refused.
"""

from typing import Any

import psycopg

from runner.kinds.tool import Misuse

Connection = psycopg.Connection[tuple[Any, ...]]

# An INSERT moves an identity column's sequence with no right to it, and a definer's function has its owner's rights.
_WITHIN_REACH = """
    SELECT NOT pg_is_in_recovery() AND EXISTS (SELECT FROM pg_sequence) AND EXISTS (
        SELECT FROM pg_roles r WHERE pg_has_role(session_user, r.oid, 'MEMBER') AND (
            EXISTS (SELECT FROM pg_sequence WHERE has_sequence_privilege(r.oid, seqrelid, 'USAGE, UPDATE'))
            OR EXISTS (SELECT FROM pg_class c WHERE relkind IN ('r', 'p', 'v')
                AND has_any_column_privilege(r.oid, c.oid, 'INSERT'))
            OR EXISTS (SELECT FROM pg_proc p WHERE prosecdef AND has_function_privilege(r.oid, p.oid, 'EXECUTE'))
        )
    )
"""
_FORCE_PARALLEL = "SET LOCAL force_parallel_mode = on; SET LOCAL max_parallel_workers_per_gather = 1"
# The label puts the call in parallel mode, and keeps it out of the workers.
_RUNNER = """
    CREATE FUNCTION pg_temp.run_cursor(name refcursor) RETURNS void LANGUAGE plpgsql PARALLEL RESTRICTED
    AS 'BEGIN MOVE FORWARD ALL IN name; END'
"""


def at_risk(connection: Connection, sql: str, values: list[Any]) -> bool:
    """Whether the role could move a sequence, and the query reaches a function that the server does not vouch for."""
    if connection.info.server_version >= 160000 or connection.execute(_WITHIN_REACH).fetchone() != (True,):
        return False
    with connection.transaction(force_rollback=True):
        connection.execute(_FORCE_PARALLEL)
        # The planner weighs every function in the query, views included, before it drops the query as dead code.
        asked = f"EXPLAIN SELECT 1 WHERE false AND EXISTS ({sql})"
        return not connection.execute(asked.encode(), values).fetchall()[0][0].startswith("Gather")


def declare_guarded(connection: Connection, sql: str, values: list[Any]) -> None:
    """Starts a new transaction, and leaves the cursor `answer` before rows that are already worked out."""
    limit = connection.execute("SHOW statement_timeout").fetchall()[0][0]
    connection.rollback()
    connection.read_only = False
    connection.execute("SELECT set_config('statement_timeout', $1, true)", [limit])
    try:
        connection.execute(_RUNNER)
    except psycopg.errors.InsufficientPrivilege:
        raise Misuse(
            "The query calls a function that could move a sequence. "
            "Leave it out, or connect as a role that has only SELECT, or that may make temporary objects."
        ) from None
    connection.execute("SET TRANSACTION READ ONLY")
    stored = f"DECLARE answer SCROLL CURSOR FOR WITH stored AS MATERIALIZED ({sql}) SELECT * FROM stored"
    connection.execute(stored.encode(), values)
    connection.execute(_FORCE_PARALLEL)
    connection.execute("SELECT pg_temp.run_cursor('answer')")
    connection.execute("MOVE ABSOLUTE 0 IN answer")
