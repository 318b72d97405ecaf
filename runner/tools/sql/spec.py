import re

from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare, integer
from runner.kinds.tool import Tool

_URL_OR_REFERENCE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://|.*\$\{")


class Sql(Tool):
    """Lets the model run read-only queries on SQLite or PostgreSQL.

    For a tool called `NAME`, the model can call `NAME_list_tables`, `NAME_schema` with an optional `table`, and
    `NAME_query` with `sql`.

    A URL looks like `postgresql://reader@db.example.com/shop` or `sqlite:////var/lib/shop.db`. PostgreSQL needs the
    `postgres` extra, and `policy.hosts` applies to it. Connect as a role that has only `SELECT`.

    The model can read all that the connection can. Writes are refused, but a PostgreSQL superuser could still read and
    write the server's files through functions. Before PostgreSQL 16, a role that can change a sequence needs the `TEMP`
    privilege to call some functions.
    """

    type = "sql"
    example = "{type: sql, database: shop.sql}"
    runs_sql = True

    database: str = declare(
        WORDS,
        "A SQLite file in the repo, a `.sql` script that is loaded into memory, or a URL. Write a secret as `${NAME}`.",
        "url",
        "file",
    )
    max_rows: int = declare(
        integer(1, 100_000), "The most rows that one query gives. The model is told if there are more.", default=100
    )

    @property
    def outside(self) -> bool:
        return bool(_URL_OR_REFERENCE.match(self.database))

    def effects(self) -> Effects:
        return Effects(private_data=True)
