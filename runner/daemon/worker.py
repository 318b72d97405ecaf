"""What a job does: carry one run on from wherever it stands."""

import socket
import threading
from collections.abc import Callable

from runner.core import events
from runner.core.disk import DiskFull
from runner.core.errors import CronographError, RunError
from runner.daemon.applied_commit import AppliedCommit
from runner.daemon.fault_reporter import FaultReporter
from runner.ledger import deployment, runs
from runner.ledger.database import LedgerError
from runner.ledger.logged import logged_write
from runner.ledger.state import State
from runner.records.progress import Progress
from runner.runs import stopping
from runner.runs.dependencies import UnmetDependencies, require_dependencies
from runner.runs.execute import Options, execute
from runner.runs.pin import Pin

_RETRY_SECONDS = 2


class _LoggedDownloads(Progress):
    def transfer(self, label: str, done: int, total: int | None) -> None:
        if not total or (percent := done * 100 // total) % 10 == 0:
            events.info("model.preparing", step=label, percent=percent if total else None)


class Worker:
    def __init__(
        self, state: State, name: str, current: AppliedCommit, reporter: FaultReporter, stop: threading.Event
    ) -> None:
        self._state, self._name, self._current, self._reporter, self._stop = state, name, current, reporter, stop
        self.finished: Callable[[], None] = lambda: None
        self.declined: dict[str, str] = {}
        """The runs that it has left in the queue for want of a package, and why."""

    def work(self, run_id: str, job: str) -> None:
        """Outlasts a full disk or a ledger that is away. If it stops meanwhile, the run is queued again later."""
        resuming = False
        while True:
            try:
                self._carry_on(run_id, job, resuming=resuming)
                return None if run_id in self.declined else self.finished()  # or it would be back at once
            except (LedgerError, DiskFull, OSError) as error:
                self._reporter.report("carry a run on", error)
            resuming = True
            if self._stop.wait(_RETRY_SECONDS):
                return None

    def _carry_on(self, run_id: str, job: str, *, resuming: bool) -> None:
        with self._state.database.read() as connection:
            run, applied = runs.get(connection, run_id), deployment.get(connection)
        taken_over = resuming and run.status == "running" and run.worker != self._name
        if run.job != job or run.status not in ("queued", "running") or taken_over:
            return
        try:
            repo = self._current.files_of(Pin.of_run(run))
            require_dependencies(repo, run.workflow, any_version=not (applied and applied.commit == run.commit))
            self.declined.pop(run_id, None)
            events.info(
                "run.resumed" if run.status == "running" else "run.started",
                id=run.id,
                schedule=run.schedule,
                commit=run.commit,
                attempt=run.attempt,
            )
            options = Options(progress=_LoggedDownloads(), worker=self._name, job=job, answered=self.finished)
            execute(self._state, repo, run_id, options)
        except (LedgerError, DiskFull, OSError):
            raise
        except UnmetDependencies as error:
            self._decline(run, job, error)
        except Exception as error:  # noqa: BLE001 - left as it is, it would be queued again for ever
            reason = str(error) if isinstance(error, CronographError) else f"{type(error).__name__}: {error}"
            with logged_write(self._state.database) as connection:
                if (run := runs.locked(connection, run_id)).status in ("queued", "running") and run.job == job:
                    stopping.fail(connection, run, RunError("internal", f"The run could not be carried on. {reason}"))

    def _decline(self, run: runs.RunRow, job: str, error: UnmetDependencies) -> None:
        """It gets a new job in a moment, for another daemon, or for this one once the package is there."""
        known = run.id in self.declined
        with self._state.database.write() as connection:
            if (run := runs.locked(connection, run.id)).status in ("queued", "running") and run.job == job:
                runs.update(connection, run.id, job=None, status="queued")
            unfinished = {one.id for one in runs.with_status(connection, ("queued", "running"))}
        self.declined[run.id] = str(error)
        for gone in self.declined.copy().keys() - unfinished:
            self.declined.pop(gone, None)
        if not known:
            events.warning("run.declined", id=run.id, schedule=run.schedule, error=str(error))
            self._reporter.report(f"run {run.schedule or run.workflow} on {socket.gethostname()}", error)
