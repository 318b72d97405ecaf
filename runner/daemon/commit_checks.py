"""What a commit must pass before it is applied: its dependencies, lint, and the workflows' offline tests.

The tests get no `.env`, and only the variables in `_PASSED_ON`. They are still no sandbox: a commit that ends up
rejected has run, and could read whatever the daemon's user can.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from runner.core.deadline import Deadline
from runner.core.disk import writing_in
from runner.core.errors import CronographError, Refused
from runner.core.processes import end_process
from runner.inference import encoder
from runner.inference.catalog import MODELS
from runner.language.mounts import family
from runner.language.repo import Repo
from runner.lint.preflight import LintFailed, require_clean
from runner.runs.dependencies import UnmetDependencies, require_dependencies

TEST_SECONDS = 600
"""Limit: The daemon rejects a commit whose tests take more than {:time}."""
_LONGEST_REPORT = 4000
# What it takes to start this Python and find its packages and models. Any other variable could be a secret.
_PASSED_ON = re.compile(
    r"PATH|HOME|USER|LOGNAME|TMPDIR|TZ|TZDIR|LANG|LC_[A-Z]+|(DY)?LD_LIBRARY_PATH|PYTHON(PATH|HOME|USERBASE|UTF8)"
    r"|XDG_CACHE_HOME"
)


class Rejected(CronographError):
    """The commit is at fault, so trying it again would change nothing."""


class LacksPackages(Rejected):
    """This machine is at fault, so the commit is tried again when its packages change."""

    def __init__(self, repo: Repo, unmet: UnmetDependencies) -> None:
        super().__init__(f"The daemon on {socket.gethostname()} cannot run it yet. {unmet.message}", unmet.hint)
        self._repo, self._unmet = repo, unmet

    def still_holds(self) -> bool:
        try:
            require_dependencies(self._repo)
        except UnmetDependencies as unmet:
            return unmet.message == self._unmet.message
        return False


def check(repo: Repo, stop: threading.Event) -> None:
    if not repo.settings_paths and not repo.workflow_paths:
        # Applying it would stop every schedule, and it is far likelier to be the wrong branch or folder.
        raise Rejected("It has no cronograph.yaml and no workflows.", "If they are in a folder, name it with --path.")
    try:
        require_dependencies(repo)  # before lint, which imports the plugins
        # In this process, as lint runs none of the commit's code and reads no secret
        require_clean(repo, workflows=repo.workflow_paths, schedules=repo.schedule_paths)
    except UnmetDependencies as error:
        raise LacksPackages(repo, error) from None
    except LintFailed as error:
        raise Rejected(error.message[:_LONGEST_REPORT]) from None
    except Refused as error:  # it does not declare the environment
        raise Rejected(error.message, error.hint) from None
    if tested := [name for name in repo.workflow_paths if repo.case_files(name, "tests")]:
        _fetch_models(repo, tested, stop)
        # On a copy: the checkout may be below the daemon's `.env`, where a library that looks upwards would find it.
        with (
            tempfile.TemporaryDirectory(prefix="cronograph-check-", ignore_cleanup_errors=True) as folder,
            writing_in(Path(folder).parent, quoting=(Rejected,)),
        ):
            _run_tests(shutil.copytree(repo.root, Path(folder, "repo"), symlinks=True), repo.environment, stop)


def _fetch_models(repo: Repo, workflows: list[str], stop: threading.Event) -> None:
    """Here, as the tests get no proxy or mirror. A failure is not the commit's fault, so it is tried again."""
    nodes = (
        node for name in workflows for member in family(repo, repo.workflow(name)) for node in member.nodes.values()
    )
    for name in sorted({name for node in nodes for name in node.local_models()}):
        try:
            encoder.load(MODELS[name], lambda *_: None, Deadline(cancelled=stop).within(TEST_SECONDS, "The download"))
        except CronographError as error:
            raise CronographError(f"The commit's tests could not be run. {error}") from error


def _run_tests(root: Path, environment: str | None, stop: threading.Event) -> None:
    """In a process of their own, so that a commit that is not yet trusted cannot hang or crash the daemon."""
    command = [sys.executable, "-P", "-c", "from cronograph_start import main; main()", "-C", str(root), "test"]
    command.append(f"--env={environment or ''}")
    give_up = time.monotonic() + TEST_SECONDS
    with subprocess.Popen(
        command,
        env={name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as tests:
        try:
            while True:
                try:
                    output = tests.communicate(timeout=0.2)[0].decode(errors="replace")
                    break
                except subprocess.TimeoutExpired:
                    if stop.is_set():
                        raise CronographError("The daemon stopped before the commit's tests ended.") from None
                    if time.monotonic() > give_up:
                        raise Rejected(f"Its tests did not end in {TEST_SECONDS // 60} minutes.") from None
        finally:
            end_process(tests)
    report = "\n".join(line for line in output.splitlines() if not line.startswith(("ok ", "warn "))).strip()
    if tests.returncode < 0 or report.startswith("Error:"):  # the machine's trouble, such as a full disk
        raise CronographError(f"The commit's tests could not be run. {report[:_LONGEST_REPORT]}")
    if tests.returncode:
        raise Rejected(f"Its tests fail.\n\n{report[:_LONGEST_REPORT]}")
