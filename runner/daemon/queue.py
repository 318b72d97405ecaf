"""The queue of admitted runs. It is DBOS's, in the ledger's own database, so a run and its job are one transaction."""

import secrets
from collections.abc import Callable

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSConfig, EnqueueOptions
from dbos._serialization import DBOSPortableJSON

from runner.ledger.database import Database

_NAME = "cronograph"
_QUEUE = "runs"
_VERSION = "1"  # constant, or runs enqueued by one release would wait for ever under the next
_POLL_SECONDS = 0.2


class RunQueue:
    def __init__(self, database: Database, work: Callable[[str], None], concurrency: int) -> None:
        """`work` is given a run's id. After a crash it is given the same id again."""
        self._concurrency = concurrency
        self._url = database.engine.url.render_as_string(hide_password=False)
        config: DBOSConfig = {
            "name": _NAME,
            "system_database_url": self._url,
            "application_version": _VERSION,
            "executor_id": "local",  # fixed, so that a restart recovers what the last daemon left
            "serializer": DBOSPortableJSON,
            "log_level": "WARNING",
        }
        DBOS(config=config)
        step = DBOS.step(name="execute")(work)

        @DBOS.workflow(name="run")
        def run(run_id: str) -> None:
            step(run_id)

    def start(self) -> None:
        DBOS.launch()
        DBOS.register_queue(
            _QUEUE,
            worker_concurrency=self._concurrency,
            polling_interval_sec=_POLL_SECONDS,
            on_conflict="always_update",
        )
        self._client = DBOSClient(system_database_url=self._url, serializer=DBOSPortableJSON, application_name=_NAME)

    def enqueue(self, connection: sa.Connection, run_id: str, delay: float = 0) -> None:
        options: EnqueueOptions = {
            "workflow_name": "run",
            "queue_name": _QUEUE,
            "workflow_id": f"{run_id}-{secrets.token_hex(4)}",
            "app_version": _VERSION,
        }
        if delay > 0:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, run_id)

    def drain(self, seconds: int) -> None:
        """Take no more jobs, and wait for those under way. What is left then resumes at the next start."""
        DBOS.destroy(workflow_completion_timeout_sec=seconds)
