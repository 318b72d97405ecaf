"""Opens the database that a URL names."""

import re
from collections.abc import Sequence
from pathlib import Path

from runner.core.deadline import Deadline
from runner.core.errors import RunError, install_hint
from runner.sql.rows import Database
from runner.sql.sqlite import Sqlite

_URL = re.compile(r"(postgres|postgresql|sqlite)(?:\+\w+)?://(.*)", re.DOTALL | re.IGNORECASE)


def open_url(address: str, folder: Path, allowed_hosts: Sequence[str] | None, deadline: Deadline) -> Database | None:
    """None unless it is SQLite or PostgreSQL. It may name any file, so it must not come from a run's data."""
    if not (url := _URL.fullmatch(address)):
        return None
    if url[1].lower() == "sqlite":
        return Sqlite(folder / url[2].removeprefix("/"), deadline, in_repo=False)
    try:
        from runner.sql.postgres import Postgres
    except ImportError as error:
        raise RunError("tool", "PostgreSQL needs the `postgres` extra.", install_hint("postgres")) from error
    return Postgres(f"postgresql://{url[2]}", allowed_hosts)
