"""The queue of admitted runs. It is DBOS's, in the ledger's own database, so a run and its job are one transaction."""

import contextlib
import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSConfig, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus, error

from runner.ledger.database import Database
from runner.ledger.postgres import IDLE_IN_TRANSACTION_SECONDS

_NAME = "cronograph"
_QUEUE = "runs"
_JSON = DBOSPortableJSONSerializer()  # the default is pickle
_VERSION = "1"  # constant, or runs enqueued by one release would wait for ever under the next
# Looking for jobs five times a second was half of an idle daemon's work, so it does that only when told to `hurry`.
_IDLE_POLL_SECONDS, _BUSY_POLL_SECONDS = 10, 0.2
LOOK_SECONDS = 2
"""How often the daemon looks in the ledger for runs to hurry for."""
_UNFINISHED = ["ENQUEUED", "DELAYED", "PENDING"]
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


def _jobs(**filters: Any) -> list[WorkflowStatus]:
    return DBOS.list_workflows(name="run", load_input=False, load_output=False, **filters)


class RunQueue:
    def __init__(self, database: Database, worker: str, work: Callable[[str, str], None], concurrency: int) -> None:
        """`work` is given the ids of a run and its job. After a crash it is given the same again."""
        self._worker, self._concurrency = worker, concurrency
        self.working: set[str] = set()
        """The jobs that this process has in hand."""
        self._idle: set[str] = set()
        self._hurried, self._busy_until, self._draining = threading.Event(), 0.0, False
        self._url = database.engine.url.render_as_string(hide_password=False)
        config: DBOSConfig = {
            "name": _NAME,
            "system_database_url": self._url,
            "application_version": _VERSION,
            "executor_id": worker,
            "sys_db_pool_size": 6,
            "sys_db_idle_transaction_timeout_sec": IDLE_IN_TRANSACTION_SECONDS,
            "serializer": _JSON,
            "log_level": "WARNING",
        }
        DBOS(config=config)

        @DBOS.step(name="execute")
        def execute(run_id: str, job: str) -> None:
            self.working.add(job)
            try:
                work(run_id, job)
            finally:
                self.working.discard(job)

        @DBOS.workflow(name="run")
        def run(run_id: str, job: str) -> None:
            execute(run_id, job)

    def start(self, most_in_all: int | None) -> None:
        DBOS.launch()
        self.limit(most_in_all)
        self._client = DBOSClient(system_database_url=self._url, serializer=_JSON, application_name=_NAME)
        threading.Thread(target=self._look_while_busy, name="look for jobs", daemon=True).start()

    def hurry(self) -> None:
        """Look for jobs now, and often for a moment, since one may be about to be stored, fall due or find room."""
        self._busy_until = time.monotonic() + 2 * LOOK_SECONDS
        self._hurried.set()

    def _look_while_busy(self) -> None:
        while not self._draining:
            self._hurried.wait(_BUSY_POLL_SECONDS if time.monotonic() < self._busy_until else None)
            self._hurried.clear()
            with contextlib.suppress(error.DBOSException):  # it was shut down meanwhile
                DBOS.wake_queue(_QUEUE)

    def limit(self, most_in_all: int | None) -> None:
        """Both limits are stored with the queue, so every daemon works to those that were set last."""
        DBOS.register_queue(
            _QUEUE,
            worker_concurrency=min(self._concurrency, most_in_all or self._concurrency),
            global_concurrency=most_in_all,
            polling_interval_sec=_IDLE_POLL_SECONDS,
            on_conflict="always_update",
        )

    def busy_workers(self) -> set[str]:
        return {job.executor_id for job in _jobs(status="PENDING") if job.executor_id}

    def recover(self, worker: str) -> int:
        """Puts a dead worker's jobs back in the queue, and gives how many. It is safe for several to do at once."""
        return len(DBOS.recover_workflows([worker]))

    def enqueue(self, connection: sa.Connection, run_id: str, delay: float = 0) -> str:
        """Gives the job's id."""
        job = f"{run_id}-{secrets.token_hex(4)}"
        options: EnqueueOptions = {
            "workflow_name": "run",
            "queue_name": _QUEUE,
            "workflow_id": job,
            "app_version": _VERSION,
        }
        if delay > 0:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, run_id, job)
        return job

    def lost(self, jobs: list[str]) -> set[str]:
        """Those that have ended, and those that this worker took and, both now and when last asked, is not doing.

        When the disk fills between taking a job and starting it, DBOS leaves it taken until a restart.
        """
        unfinished = _jobs(workflow_ids=jobs, status=_UNFINISHED) if jobs else []
        taken = {job.workflow_id for job in unfinished if job.status == "PENDING" and job.executor_id == self._worker}
        before, self._idle = self._idle, taken - self.working
        for job in before & self._idle:
            DBOS.cancel_workflow(job)  # or it would count against the limits for ever
        return (set(jobs) - {job.workflow_id for job in unfinished}) | (before & self._idle)

    def forget_finished(self) -> None:
        """The ledger is the record, so the queue need keep none."""
        while finished := _jobs(status=_FINISHED, limit=500):
            DBOS.delete_workflows([job.workflow_id for job in finished])

    def drain(self, seconds: int) -> None:
        """Take no more jobs, and wait for those under way. What is left then resumes at the next start."""
        self._draining = True
        DBOS.destroy(workflow_completion_timeout_sec=seconds)
