import re

from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare, integer
from runner.kinds.tool import Tool

_URL_OR_REFERENCE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://|.*\$\{")


class Sql(Tool):
    """SQLite or PostgreSQL, read-only. The model calls `NAME_list_tables`, `NAME_schema` and `NAME_query`."""

    type = "sql"
    example = "{type: sql, database: shop.sql}"
    runs_sql = True

    database: str = declare(
        WORDS,
        "A SQLite file in the repo, a `.sql` script that is loaded into memory, or a URL. Write a secret as `${NAME}`.",
        "url",
        "file",
    )
    max_rows: int = declare(integer(1, 100_000), "The most rows that one query gives.", default=100)

    @property
    def outside(self) -> bool:
        return bool(_URL_OR_REFERENCE.match(self.database))

    def effects(self) -> Effects:
        return Effects(private_data=True)
