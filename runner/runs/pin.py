"""Which files a run runs, and how they are found again for a resume."""

import contextlib
import functools
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from runner.content.items import digest
from runner.core.errors import CronographError
from runner.git.checkout import building, check_out, discard, renew
from runner.git.worktree import is_dirty, resolve, worktree_of
from runner.language.repo import Repo
from runner.ledger import snapshots
from runner.ledger.codec import Codec
from runner.ledger.runs import RunRow
from runner.ledger.state import State
from runner.runs.snapshot import unpack
from runner.sources.context import History


@dataclass(frozen=True)
class Pin:
    commit: str | None = None
    dirty: bool = False
    repository: str | None = None
    prefix: str = ""
    snapshot: str | None = None
    """The id of an archive of its files in the ledger."""
    committed: bool = False
    """Whether its files are the commit's, and not a working tree's."""
    environment: str | None = None

    @classmethod
    def of_working_tree(cls, repo: Repo) -> "Pin":
        if (tree := worktree_of(repo.root)) is None:
            return cls(environment=repo.environment)
        return cls(tree.commit, is_dirty(repo.root), str(tree.repository), tree.prefix, environment=repo.environment)

    @classmethod
    def of_run(cls, run: RunRow) -> "Pin":
        return replace(_PIN.decode(run.pin or {}), commit=run.commit, dirty=run.dirty, snapshot=run.snapshot)

    @classmethod
    def of_deployment(cls, row: sa.Row[Any]) -> "Pin":
        return replace(_PIN.decode(row.pin), commit=row.commit, snapshot=row.snapshot)

    def columns(self) -> dict[str, Any]:
        pin = {key: value for key, value in _PIN.encode(self).items() if value or key != "environment"}
        return {"commit": self.commit, "dirty": self.dirty, "snapshot": self.snapshot, "pin": pin}

    def has_the_files_of(self, other: "Pin") -> bool:
        """For certain, wherever the repository is now."""
        return bool(self.commit) and not (self.dirty or other.dirty) and self.checkout_name == other.checkout_name

    @property
    def checkout_name(self) -> str:
        return f"{self.commit}-{digest(self.prefix)[:8]}" if self.prefix else str(self.commit)

    def _repository(self, state: State) -> Path | None:
        """One on this machine that has the commit. The run may have started on another, or its folder have moved."""
        places = [Path(self.repository)] if self.repository else []
        if not places or not places[0].is_dir() or self.committed:
            places += [state.mirror, *([tree.repository] if (tree := worktree_of(state.root)) else [])]
        return next((place for place in places if self.commit and place.is_dir() and resolve(place, self.commit)), None)

    def history(self, state: State) -> History | None:
        repository = self._repository(state)
        return History(repository, self.prefix, self.commit) if repository and self.commit else None

    def files(self, state: State) -> Repo:
        if self.committed and self.commit:
            if (folder := state.checkouts / self.checkout_name).is_dir():
                with contextlib.suppress(OSError):
                    os.utime(folder)  # tidying up spares a checkout that was lately wanted
                return Repo(folder, self.environment)
            if repository := self._repository(state):
                return Repo(check_out(repository, self.commit, self.prefix, folder), self.environment)
        if not (folder := state.checkouts / self._snapshot_id()).is_dir():
            self._unpack(state, folder)
        return Repo(folder, self.environment)

    def rebuild(self, state: State) -> bool:
        """Compares the folder that `files` gives with its source. Gives whether it was damaged, and is mended."""
        if self.committed and (commit := self.commit):
            folder = state.checkouts / self.checkout_name
            if repository := self._repository(state):
                return renew(folder, functools.partial(check_out, repository, commit, self.prefix))
            if self.snapshot and folder.exists():
                discard(folder)  # it cannot be checked, and the ledger's copy can
        return renew(state.checkouts / self._snapshot_id(), functools.partial(self._unpack, state))

    def _snapshot_id(self) -> str:
        if not self.snapshot:
            raise CronographError(f"The files of the commit {self.commit} can no longer be found.")
        return self.snapshot

    def _unpack(self, state: State, folder: Path) -> None:
        with state.database.read() as connection:
            archive = snapshots.get(connection, self._snapshot_id())
        if archive is None:
            raise CronographError("The copy of the run's files is no longer in the ledger.")
        with building(folder) as draft:
            unpack(archive, draft)


_PIN = Codec(Pin, "repository prefix committed environment")
