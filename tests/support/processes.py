import subprocess

from tests.support.project import until


def written_ids(file):
    """The process ids that code under test writes to a file, as one line."""
    return until(lambda: file.exists() and file.read_text().endswith("\n") and file.read_text().split())


def wait_until_gone(ids):
    """One that has ended and that nobody has waited for yet counts as gone."""

    def states():
        return subprocess.run(["ps", "-o", "stat=", "-p", ",".join(ids)], capture_output=True, text=True).stdout.split()

    until(lambda: all(state.startswith("Z") for state in states()), 20)
