"""The state folder and its ledger."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path

from runner.core.disk import full_disk_hint
from runner.core.environment import chosen_environment, variable
from runner.core.errors import CronographError, Refused
from runner.core.files import write_atomically
from runner.ledger import ownership, postgres, sqlite_file
from runner.ledger.database import Database
from runner.ledger.home import find_home


class State:
    def __init__(self, root: Path, home: Path | None = None, *, claims: bool = True) -> None:
        """`root` is where `.env` is, and where the state folder is unless it is put elsewhere.

        Without `claims`, an unused ledger stays free, and naming no environment stands for the ledger's own.
        """
        self.environment, self._claims = chosen_environment(root), claims
        self.root, self.home = root, find_home(root, home)
        self._database_url = variable(postgres.VARIABLE).strip()
        self.ledger_file = self.home / "ledger.db"
        self.out = self.home / "out"
        self.mirror = self.home / "mirror.git"
        self.cache = self.home / "cache"
        self.checkouts = self.home / "checkouts"

    @property
    def shared(self) -> bool:
        """Whether the ledger is on PostgreSQL, where other machines may use it too."""
        return bool(self._database_url)

    @property
    def has_ledger(self) -> bool:
        """Whether `database` can be opened without making a ledger here."""
        return self.shared or self.ledger_file.exists()

    @functools.cached_property
    def database(self) -> Database:
        database = self.open_unchecked()
        try:
            with database.read() as connection:
                unclaimed = (self._claims or self.environment) and ownership.require(connection, self.environment)
            if unclaimed and self._claims:
                with database.write() as connection:
                    ownership.claim(connection, self.environment)
        except CronographError:
            database.close()
            raise
        return database

    def ledger_environment(self) -> str | None:
        with self.database.read() as connection:
            return ownership.owner(connection) or self.environment

    def open_unchecked(self) -> Database:
        """Whichever environment it belongs to."""
        if not self.shared:
            return self.open_file()
        url = postgres.parse_url(self._database_url)
        self.prepare()
        return Database(url)

    def open_file(self) -> Database:
        self.prepare()
        return sqlite_file.open_file(self.ledger_file)

    @contextlib.contextmanager
    def sole_daemon(self) -> Iterator[None]:
        """Holds the folder's lock, which the system frees however the process ends."""
        import filelock

        self.prepare()
        try:
            held = filelock.FileLock(self.home / "daemon.lock").acquire(blocking=False)
        except filelock.Timeout:
            hint = "Stop it first. Several daemons need PostgreSQL."
            raise Refused(f"Another daemon is already running on {self.home}.", hint) from None
        with held:
            yield

    def prepare(self) -> None:
        """Make the folder private to the user and invisible to git."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.ledger_file.exists() and not (self.home / ".gitignore").exists():
                write_atomically(self.home / ".gitignore", b"*\n")
        except OSError as error:
            hint = full_disk_hint(self.home, error) or "Set CRONOGRAPH_HOME to a folder that you can write to."
            raise CronographError(f"The state folder {self.home} cannot be used: {error.strerror}.", hint) from error
