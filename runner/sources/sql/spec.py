from runner.core.errors import suggest
from runner.kinds.data_types import ITEM, UNKNOWN, DataType
from runner.kinds.effects import Effects
from runner.kinds.fields import Type, declare, mapping_of
from runner.kinds.node import Faults
from runner.kinds.source import Source
from runner.sql.parameters import names_in

_ADDRESS = Type(
    {"type": "string", "pattern": r"^(?![\s\S]*\{[{%])\s*\S", "title": "a URL or a path, with no template in it"}
)
# PostgreSQL writes a nested array as '{{1,2},{3,4}}'.
_QUERY = Type(
    {
        "type": "string",
        "pattern": r"""^(?![\s\S]*(\{\{(?![0-9"])|\{%-?\s*(if|for|set)\s))\s*\S""",
        "title": "SQL, which is never a template: write :name in it, and give the value under `params`",
    }
)
_SCALARS = ["string", "number", "boolean", "null"]


class Sql(Source):
    """Runs one read-only query, and makes an item of each row.

    An item's `row` maps the columns to their values, as in `item.row.errors`. Dates and times become text, and a
    decimal becomes a whole number or a float. Bytes become hexadecimal text. A second column called `id` becomes
    `id_2`. The fetch's `include` and `exclude` look at the values, and not at the columns' names.

    The database can be:

    - A SQLite file in the repo, or a `.sql` script there, which is loaded into memory.
    - A SQLite file anywhere, as in `sqlite:////var/data/metrics.db`.
    - PostgreSQL, as in `postgresql://user:${PASSWORD}@host/name`. This needs the `postgres` extra.
    - Any other SQLAlchemy URL, if you install its driver.

    A list under `params` is one value. Write `= any(:names)` on PostgreSQL, and
    `in (select value from json_each(:names))` on SQLite.

    The fetch's `limit` keeps the first 20 rows by default, and warns if there are more. `since` drops no rows, so put
    that condition in the query. `new_only` gives the rows whose values were not delivered before, so select a date or
    an id if equal values should count again.

    Connect as a user that can only read. SQLite, PostgreSQL, MySQL, MariaDB, Oracle, CockroachDB and Redshift are put
    in read-only mode. Other databases, such as SQL Server, do not refuse a write themselves.

    The database and the query are always the workflow's own text, and an input reaches the query only through `params`.
    A `sql` source that an input supplies is refused. `policy.hosts` applies to the host in the URL.
    """

    key = "sql"
    is_repeatable = True
    counted_as = "row"
    example = "{sql: '${METRICS_URL}', query: 'select * from daily where day = :day', params: {day: '{{ run.date }}'}}"

    sql: str = declare(
        _ADDRESS,
        "A database's URL, or a SQLite file or `.sql` script in the repo. Write a secret as `${NAME}`.",
        "url",
        "file",
    )
    query: str = declare(_QUERY, "One SELECT, in which `:name` stands for a parameter. It is never a template.")
    params: dict[str, object] = declare(
        mapping_of(Type({"type": [*_SCALARS, "array"], "items": {"type": _SCALARS}})),
        "The value of each `:name`. A template that is exactly one `{{ }}` keeps the type of its result.",
        "template",
        default={},
    )

    def faults(self) -> Faults:
        for name in names_in(self.query):
            if name not in self.params:
                hint = suggest(name, self.params, "params") if self.params else f"Add `params: {{{name}: VALUE}}`."
                yield ("query",), f"The query uses :{name}, which is not under `params`.", hint

    def item_type(self) -> DataType:
        return ITEM.with_fields(row=UNKNOWN)

    def effects(self) -> Effects:
        return Effects(private_data=True)
