"""The state folder and its ledger."""

import functools
import os
from pathlib import Path

import sqlalchemy as sa

from runner.base.errors import CronographError
from runner.base.secrets import load_environment
from runner.ledger.database import Database


class State:
    def __init__(self, root: Path, home: Path | None = None) -> None:
        """`root` is where `.env` is, and where the state folder is unless it is put elsewhere."""
        load_environment(root)
        self.root = root
        self.home = (home or Path(os.environ.get("CRONOGRAPH_HOME") or root / ".cronograph")).expanduser().absolute()
        self.out = self.home / "out"
        self.mirror = self.home / "mirror.git"
        self.cache = self.home / "cache"
        self.checkouts = self.home / "checkouts"

    @functools.cached_property
    def database(self) -> Database:
        self.prepare()
        return Database(sa.URL.create("sqlite", database=str(self.home / "ledger.db")))

    def prepare(self) -> None:
        """Make the folder private to the user and invisible to git."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (self.home / "ledger.db").exists():
                (self.home / "ledger.db").touch(0o600)
                if not (self.home / ".gitignore").exists():
                    (self.home / ".gitignore").write_text("*\n")
        except OSError as error:
            hint = "Set CRONOGRAPH_HOME to a folder that you can write to."
            raise CronographError(f"The state folder {self.home} cannot be used: {error.strerror}.", hint) from error
