"""Follows a ref: checks each new commit out beside the live one, tests it, and makes it the one that is applied."""

import os
import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import sqlalchemy as sa

from runner.core import events
from runner.core.disk import DiskFull, writing_in
from runner.core.errors import CronographError, Refused
from runner.core.times import iso, now
from runner.daemon import commit_checks
from runner.daemon.applied_commit import AppliedCommit
from runner.git.program import GitError, git
from runner.git.upstream import Upstream
from runner.language.repo import Repo
from runner.ledger import deployment, ownership, schedules, snapshots
from runner.ledger.logged import logged_write
from runner.ledger.state import State
from runner.outbox.alerts import Alert, raise_alert
from runner.runs.admission import chosen_model
from runner.runs.pin import Pin
from runner.runs.snapshot import pack_commit

_LONGEST_OUT_OF_REACH = timedelta(minutes=15)


class Follower:
    def __init__(self, state: State, upstream: Upstream, current: AppliedCommit, stop: threading.Event) -> None:
        self._state, self._upstream, self._current, self._stop = state, upstream, current, stop
        self._judged: str | None = None
        self._lacking: commit_checks.LacksPackages | None = None
        self._unreachable: datetime | None = None
        self.problem: CronographError | None = None
        """Why the ref's commit is not the one applied."""
        self.deployed: datetime | None = None
        """When it last applied a new commit."""
        self.portable = False
        """Whether the ledger may next be opened beside a clone that lacks this commit."""
        self.deploying: Callable[[sa.Connection, Repo, datetime], None] = lambda *_: None
        """Called in the transaction that applies a commit."""

    def poll(self, timeout: float = 120) -> None:
        try:
            head = self._upstream.head(timeout)
        except DiskFull:
            raise
        except CronographError as error:
            return self._cannot_reach(error)
        if self._unreachable:
            self._unreachable = None
            events.info("upstream.reached")
        if head == self._judged and not self._is_worth_another_try(head):
            return None
        self._judged = self._lacking = None
        try:
            self._apply(head)
            self.problem = None
        except commit_checks.Rejected as rejection:
            if self._stop.is_set():  # a service manager signals the tests too
                return None
            self._reject(head, rejection)
            self._lacking = rejection if isinstance(rejection, commit_checks.LacksPackages) else None
        except CronographError:
            if self._stop.is_set():
                return None
            raise
        self._judged = head

    def _is_worth_another_try(self, commit: str) -> bool:
        """A package has been installed, or a daemon that has them all has applied the commit."""
        live = self._current.live
        return self._lacking is not None and (
            bool(live and live.pin.commit == commit) or not self._lacking.still_holds()
        )

    def _apply(self, commit: str) -> None:
        """A crash before the transaction leaves the last good commit applied, and one after it the new one."""
        upstream = self._upstream
        if fault := upstream.signature_fault(commit):
            with writing_in(Path(os.environ.get("TMPDIR", "/tmp"))):  # where git puts the signature to verify it
                raise commit_checks.Rejected(fault)
        with self._state.database.read() as connection:
            known = deployment.get(connection)
        wanted = (commit, upstream.prefix, self._state.environment)
        if known and known.commit and (known.commit, known.pin["prefix"], known.pin.get("environment")) == wanted:
            with self._state.database.write() as connection:
                deployment.put(connection, tried_commit=commit, tried=now(), rejection=None)
        else:
            pin = Pin(commit, False, str(upstream.repository), upstream.prefix, committed=True)
            pin = replace(pin, environment=self._state.environment)
            self._deploy(pin, self._check_out(pin))
        self._current.refresh()

    def _check_out(self, pin: Pin) -> Repo:
        try:
            git(self._upstream.repository, "cat-file", "-e", f"{pin.commit}:{pin.prefix}")
        except GitError:
            raise commit_checks.Rejected(f"It has no folder {pin.prefix}.") from None
        pin.rebuild(self._state)  # what an earlier try left may be damaged, and would be judged as the commit
        repo = pin.files(self._state)
        commit_checks.check(repo, self._stop)
        try:
            chosen_model(repo, None)
        except CronographError as error:
            raise commit_checks.Rejected(f"CRONOGRAPH_MODEL does not work with it. {error}") from None
        return repo

    def _deploy(self, pin: Pin, repo: Repo) -> None:
        enabled = [schedule for schedule in map(repo.schedule, repo.schedule_paths) if schedule.enabled]
        timings = {schedule.name: schedule.timing(repo.settings).fingerprint for schedule in enabled}
        try:
            archive = pack_commit(repo) if self._state.shared or self.portable else None
        except Refused as error:
            if self._state.shared:
                raise commit_checks.Rejected(error.message, error.hint) from None
            archive = None
            events.warning("commit.not_stored", commit=pin.commit, error=error.message)
        with self._state.database.write() as connection:
            ownership.claim(connection, pin.environment)
            if archive:  # so that any daemon can run this commit, even once the remote has lost it
                pin = replace(pin, snapshot=snapshots.add(connection, archive))
            columns = {key: value for key, value in pin.columns().items() if key != "dirty"}
            moment = now()
            deployment.put(connection, applied=moment, tried_commit=pin.commit, tried=moment, rejection=None, **columns)
            schedules.retime(connection, timings, moment)
            self.deploying(connection, repo, moment)
        self.deployed = moment
        self._current.offer(pin, repo)

    def _reject(self, commit: str, rejection: commit_checks.Rejected) -> None:
        self.problem = rejection
        live = self._current.live
        events.error("commit.rejected", commit=commit, applied=live and live.pin.commit, error=str(rejection))
        still = f"{live.pin.commit} keeps running." if live else "No commit is applied, so nothing runs."
        reason, _, report = str(rejection).partition("\n")
        alert = Alert(
            kind="commit",
            about=commit,
            title=f"The commit {commit} was rejected",
            lines=(still, reason),
            report=tuple(report.strip("\n").splitlines()[:40]),
        )
        with logged_write(self._state.database) as connection:
            deployment.put(connection, tried_commit=commit, tried=now(), rejection=str(rejection))
            raise_alert(connection, alert, self._current.alert_addresses())

    def _cannot_reach(self, error: CronographError) -> None:
        self.problem = error
        if not self._unreachable:
            self._unreachable = now()
            events.error("upstream.unreachable", ref=self._upstream.ref, error=str(error))
            self._upstream.discard_damaged_mirror()  # in case the fault is on this side
        elif now() - self._unreachable > _LONGEST_OUT_OF_REACH:
            since = iso(self._unreachable)
            lines = (str(error), "The last good commit keeps running, but no merge is deployed.")
            title = f"The repository has been out of reach since {since}"
            alert = Alert(kind="commit", about=since[:13], title=title, lines=lines)
            with self._state.database.write() as connection:
                raise_alert(connection, alert, self._current.alert_addresses())
