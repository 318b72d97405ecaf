"""Which files a run runs, and how they are found again for a resume."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from runner.base.errors import CronographError
from runner.gitsync.checkout import building, check_out
from runner.gitsync.worktree import is_dirty, worktree_of
from runner.ledger import snapshots
from runner.ledger.runs import RunRow
from runner.runs.snapshot import unpack
from runner.runs.state import State
from runner.sources.context import History
from runner.spec.repo import Repo


@dataclass(frozen=True)
class Pin:
    commit: str | None = None
    dirty: bool = False
    repository: str | None = None
    prefix: str = ""
    snapshot: str | None = None
    """For a run of the working tree that can wait: its files' archive in the ledger."""

    @classmethod
    def of_working_tree(cls, repo: Repo) -> "Pin":
        if (tree := worktree_of(repo.root)) is None:
            return cls()
        return cls(tree.commit, is_dirty(repo.root), str(tree.repository), tree.prefix)

    @classmethod
    def of_run(cls, run: RunRow) -> "Pin":
        return cls(run.commit, run.dirty, **run.pin or {})

    def columns(self) -> dict[str, Any]:
        rest = asdict(self)
        return {"commit": rest.pop("commit"), "dirty": rest.pop("dirty"), "pin": rest}

    def history(self) -> History | None:
        return History(Path(self.repository), self.prefix, self.commit) if self.repository and self.commit else None

    def files(self, state: State) -> Repo:
        if not self.snapshot:
            assert self.repository and self.commit
            return Repo(check_out(Path(self.repository), self.commit, self.prefix, state.checkouts / self.commit))
        folder = state.checkouts / self.snapshot
        if not folder.is_dir():
            with state.database.read() as connection:
                archive = snapshots.get(connection, self.snapshot)
            if archive is None:
                raise CronographError("The copy of the run's files is no longer in the ledger.")
            with building(folder) as draft:
                unpack(archive, draft)
        return Repo(folder)
