"""What a commit must pass before it is applied: lint, and the workflows' offline tests."""

import subprocess
import sys
import threading
import time

from runner.base.errors import CronographError
from runner.base.processes import end_process
from runner.lint.gate import LintFailed, require_all_clean
from runner.spec.repo import Repo

TEST_SECONDS = 600
_LONGEST_REPORT = 4000


class Rejected(CronographError):
    """The commit is at fault, so trying it again would change nothing."""


def check(repo: Repo, stop: threading.Event) -> None:
    if not repo.settings_paths and not repo.workflow_paths:
        # Applying it would stop every schedule, and it is far likelier to be the wrong branch or folder.
        raise Rejected("It has no cronograph.yaml and no workflows.", "If they are in a folder, name it with --path.")
    try:
        require_all_clean(repo)
    except LintFailed as error:
        raise Rejected(error.message[:_LONGEST_REPORT]) from None
    if any(repo.companions(name, "tests") for name in repo.workflow_paths):
        _run_tests(repo, stop)


def _run_tests(repo: Repo, stop: threading.Event) -> None:
    """In a process of their own, so that a commit that is not yet trusted cannot hang or crash the daemon."""
    command = [sys.executable, "-P", "-c", "from runner.cli import main; main()", "-C", str(repo.root), "test"]
    give_up = time.monotonic() + TEST_SECONDS
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True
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
