"""The commit that the ledger says is applied, loaded and ready for new runs."""

import json
import threading
from collections.abc import Callable

from runner.core import events
from runner.language.repo import Repo
from runner.ledger import deployment
from runner.ledger.database import LedgerLost
from runner.ledger.state import State
from runner.outbox.alerts import Address, addresses_of
from runner.runs.admission import Live, chosen_model
from runner.runs.dependencies import names_plugins, require_dependencies
from runner.runs.pin import Pin


class AppliedCommit:
    def __init__(self, state: State) -> None:
        self._state = state
        self._offered: tuple[Pin, Repo] | None = None
        self._lock = threading.Lock()
        self.live: Live | None = None
        self.changed: Callable[[], None] = lambda: None

    def offer(self, pin: Pin, repo: Repo) -> None:
        """Files that have just been read, which spares reading them again."""
        self._offered = (pin, repo)

    def refresh(self) -> None:
        with self._lock:
            with self._state.database.read() as connection:
                row = deployment.get(connection)
            if row is None or row.commit is None:
                if self.live:
                    raise LedgerLost(
                        f"The ledger at {self._state.database.place} was emptied while the daemon ran.",
                        "Restore it from a backup. Or restart the daemon, which may then send old stories again.",
                    )
                return
            pin = Pin.of_deployment(row)
            if self.live and self.live.pin == pin:
                return
            offered, self._offered = self._offered, None
            repo = offered[1] if offered and offered[0] == pin else pin.files(self._state)
            if names_plugins(repo):  # its files cannot even be read without them
                require_dependencies(repo, any_version=True)
            self.live = Live(repo, pin, chosen_model(repo, None))
            events.info("commit.applied", commit=pin.commit, schedules=len(repo.schedule_paths))
        self.changed()

    def check_dependencies(self) -> None:
        """Another daemon may have applied it, or this one before its environment lost a package."""
        if live := self.live:
            require_dependencies(live.repo)

    def files_of(self, pin: Pin) -> Repo:
        live = self.live
        return live.repo if live and live.pin == pin and live.repo.root.is_dir() else pin.files(self._state)

    def alert_addresses(self) -> list[Address]:
        """For what concerns every schedule: each target that any of them, or the settings, names."""
        if not self.live:
            return []
        repo = self.live.repo
        named = [*repo.settings.data.get("alert", [])]
        named += [one for name in repo.schedule_paths for one in addresses_of(repo.schedule(name), repo.settings)]
        return list({json.dumps({**address, "name": None}, sort_keys=True): address for address in named}.values())
