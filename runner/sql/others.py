"""Any other database that SQLAlchemy has a driver for. Its transaction is never committed.

It gets one statement that starts with `SELECT`, `WITH` or `VALUES`. Only the databases in `_READ_ONLY_MODE` refuse a
write themselves. Under `policy.hosts`, a URL whose options could name another host, such as `odbc_connect`, is refused.
"""

import re
from collections.abc import Sequence

import sqlalchemy
from sqlalchemy.exc import ArgumentError, NoSuchModuleError, SQLAlchemyError

from runner.content.values import shorten
from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.kinds.tool import Misuse, ToolError
from runner.net.hosts import host_allowed
from runner.security.secrets import redact_error
from runner.sql.parameters import QUOTED, Params, respell
from runner.sql.rows import READ_ONLY, Rows, collect

_ONE_SELECT = re.compile(r"[\s(]*(?:select|with|values)\b[^;]*[;\s]*", re.IGNORECASE)
_NAMES_A_HOST = re.compile("host|server|socket|dsn|odbc|default_file", re.IGNORECASE)
_READ_ONLY_MODE = {
    "mysql": "SET SESSION TRANSACTION READ ONLY",
    "mariadb": "SET SESSION TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
    "cockroachdb": "SET TRANSACTION READ ONLY",
    "redshift": "SET TRANSACTION READ ONLY",
}


class Other:
    def __init__(self, address: str, allowed_hosts: Sequence[str] | None) -> None:
        try:
            url = sqlalchemy.make_url(address)
        except (ArgumentError, ValueError):
            raise ToolError("The URL is not valid. Percent-encode any @, / or % in the password.") from None
        hosts = [url.host or "localhost"] + ["*"] * any(map(_NAMES_A_HOST.search, url.query))
        if not all(host_allowed(host, allowed_hosts) for host in hosts):
            raise RunError("policy", "policy.hosts does not allow the database's host.")
        try:
            self._engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, hide_parameters=True)
        except NoSuchModuleError:
            raise ToolError(f"SQLAlchemy knows no {url.drivername} database. Install its dialect.") from None
        except ImportError as error:
            raise ToolError(f"The driver {error.name} is not installed. Install it beside Cronograph.") from None
        except (SQLAlchemyError, ValueError):
            raise ToolError("The driver does not take this URL.") from None

    def query(self, sql: str, max_rows: int, deadline: Deadline, params: Params | None = None) -> Rows:
        if not _ONE_SELECT.fullmatch(QUOTED.sub(" ", sql)):
            raise Misuse(READ_ONLY)
        return deadline.call(lambda: self._query(sql, max_rows, params or {}))

    def _query(self, sql: str, max_rows: int, params: Params) -> Rows:
        # SQLAlchemy would take a colon inside a string for a parameter.
        statement = respell(sql, params, ":{} ".format, lambda text: text.replace(":", r"\:"))
        try:
            connection = self._engine.connect()
        except SQLAlchemyError:  # a driver's message may quote the URL
            raise ToolError("The database could not be reached, or refused the user name or password.") from None
        try:
            with connection:
                if read_only := _READ_ONLY_MODE.get(self._engine.name):
                    connection.exec_driver_sql(read_only)
                found = connection.execution_options(stream_results=True).execute(sqlalchemy.text(statement), params)
                if not found.returns_rows:
                    raise Misuse(READ_ONLY)
                return collect(list(found.keys()), found, max_rows)
        except SQLAlchemyError as error:
            raise Misuse(shorten(redact_error(str(getattr(error, "orig", None) or error)), 2000)) from None
