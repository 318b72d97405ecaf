"""A format's folder: a user's repo, the ledger that its release left, and the records that it printed."""

import contextlib
import json
import os
import shutil
import sqlite3
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from runner.ledger import migrate

FORMATS = Path(__file__).parent


def commit_repo(project, folder):
    """Always as the same commit, which is the one that the ledger names."""
    shutil.copytree(folder / "repo", project.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    for role in ("AUTHOR", "COMMITTER"):
        facts = {"NAME": "Team", "EMAIL": "team@example.com", "DATE": "2026-01-01T00:00:00Z"}
        os.environ.update({f"GIT_{role}_{name}": value for name, value in facts.items()})
    return project.commit()


def records(folder):
    return json.loads((folder / "records.json").read_text())


def holds(new, old):
    """What `new` has in the places that `old` has, since a later release may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: holds(new[key], value) for key, value in old.items() if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(new) == len(old):
        return list(map(holds, new, old))
    return new


def check_out(project, folder):
    assert commit_repo(project, folder) == records(folder)[0]["commit"], "the frozen repo has been changed"
    return project


def restore(project, folder):
    """Into the ledger that the project uses, on either database."""
    if url := os.environ.get("CRONOGRAPH_DATABASE_URL"):
        restore_postgres(folder, project.root.parent, url)
    else:
        restore_sqlite(folder, project.home / "ledger.db")
    return project


def restore_sqlite(folder, file):
    file.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(file)) as ledger:
        ledger.execute("PRAGMA synchronous = off")
        ledger.executescript((folder / "ledger.sql").read_text())


def restore_postgres(folder, scratch, url):
    """The same rows, in the tables that its release's migrations make there. The queue starts empty."""
    restore_sqlite(folder, scratch / "rows.db")
    engines = sa.create_engine(f"sqlite:///{scratch}/rows.db"), sa.create_engine(url.replace(":", "+psycopg:", 1))
    with engines[0].begin() as source, engines[1].begin() as target:
        config = Config(attributes={"connection": target})
        config.set_main_option("script_location", str(Path(migrate.__file__).with_name("migrations")))
        command.upgrade(config, source.exec_driver_sql(f"SELECT * FROM {migrate.VERSION_TABLE}").scalar_one())
        (old := sa.MetaData()).reflect(target, only=lambda name, _: name != migrate.VERSION_TABLE)
        for table in old.sorted_tables:
            if rows := [dict(row) for row in source.execute(table.select()).mappings()]:
                target.execute(table.insert(), rows)
            if (serial := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
                target.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    for engine in engines:
        engine.dispose()
