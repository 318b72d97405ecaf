"""What is particular to a ledger on PostgreSQL."""

from importlib.util import find_spec
from typing import Any

import sqlalchemy as sa

from runner.core.errors import Refused, install_hint
from runner.security import secrets

VARIABLE = "CRONOGRAPH_DATABASE_URL"
# A worker that freezes inside a transaction holds its locks until the server ends its session.
IDLE_IN_TRANSACTION_SECONDS = 10
POOL: dict[str, Any] = {"pool_size": 10, "max_overflow": 10, "pool_timeout": 60, "pool_pre_ping": True}
# Without these, a server that vanishes is waited for until the kernel gives up, which takes hours.
_PATIENCE = {"connect_timeout": "10", "keepalives_idle": "10", "keepalives_interval": "5", "tcp_user_timeout": "30000"}
_FORM = "Write postgresql://USER:PASSWORD@HOST/DATABASE, with any @ : / # ? or % in the password percent-encoded."


def parse_url(written: str) -> sa.URL:
    """No message quotes it: in a URL that is wrong, the password could be in any part."""
    secrets.hide(VARIABLE, written)
    try:
        url = sa.make_url(written.strip())
    except (sa.exc.ArgumentError, ValueError):
        raise Refused(f"{VARIABLE} is not a database URL.", _FORM) from None
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise Refused(f"{VARIABLE} must name a PostgreSQL database.", f"{_FORM} For SQLite, leave it unset.")
    if written.count("@") > 1 or ("@" in written and not url.username):
        raise Refused(f"{VARIABLE} cannot be told apart into its user, password and host.", _FORM)
    for password in (url.password, url.query.get("password")):
        secrets.hide(VARIABLE, str(password or ""))
    if find_spec("psycopg") is None:
        raise Refused("PostgreSQL needs the 'postgres' extra.", install_hint("postgres"))
    return url.set(drivername="postgresql+psycopg", query={**_PATIENCE, **url.query})


def place_of(url: sa.URL) -> str:
    return sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()


def configure(connection: Any, _: object) -> None:
    connection.execute(f"SET idle_in_transaction_session_timeout = '{IDLE_IN_TRANSACTION_SECONDS}s'")
    connection.commit()


def hint_for(reason: str) -> str:
    if "authentication failed" in reason or "no password supplied" in reason:
        return f"Check the user and password in {VARIABLE}."
    if "does not exist" in reason or "permission denied" in reason:
        return f"Check {VARIABLE}. The database must exist, and the user must be allowed to create tables in it."
    return f"Check {VARIABLE}, and that the server is running." if "connect" in reason or "resolve" in reason else ""
