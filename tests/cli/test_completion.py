"""Tab, pressed in real shells on a terminal."""

import os
import pty
import select
import shutil
import subprocess
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from runner.cli import cronograph
from tests.support.project import COMMAND, until

SHELLS = {
    "bash": (["--norc"], 'eval "$(_CRONOGRAPH_COMPLETE=bash_source cronograph)"'),
    "zsh": (["-f"], 'autoload -U compinit; compinit -uD; eval "$(_CRONOGRAPH_COMPLETE=zsh_source cronograph)"'),
    "fish": (["--no-config"], "_CRONOGRAPH_COMPLETE=fish_source cronograph | source"),
}


@pytest.fixture(autouse=True)
def repo(project, monkeypatch):
    for path in ("digest.yaml", "digest.tests.yaml", "desk/workflow.yml", "desk/eval.yaml", "d$(id).yaml", "other.yml"):
        project.write(f"workflows/{path}", "not: [yaml")
    project.write("schedules/nightly.yaml", "")
    monkeypatch.chdir(project.root)


def offered(line):
    *before, typed = line.split(" ")
    return [item.value for item in ShellComplete(cronograph, {}, "cronograph", "").get_completions(before, typed)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("re", ["replay", "reject"]),
        ("--v", ["--version"]),
        ("run d", ["desk", "digest"]),
        ("graph ", ["desk", "digest", "other"]),
        ("test ", ["digest"]),
        ("eval ", ["desk"]),
        *((f"schedules {verb} ", ["nightly"]) for verb in ("next", "trigger", "pause", "resume", "backfill")),
        ("doctor n", ["nightly"]),
        ("runs list --schedule ", ["nightly"]),
        ("examples copy sql", ["sql-qa"]),
        ("lint --format s", ["sarif"]),
    ],
)
def test_names_are_offered_even_if_their_files_are_broken(project, line, expected):
    assert offered(line) == expected
    assert not project.home.exists()


def test_outside_a_repo_nothing_is_offered_unless_one_is_named(project, monkeypatch):
    monkeypatch.chdir(project.root.parent)
    assert (offered("run "), offered("-C missing run "), offered("-C repo run o")) == ([], [], ["other"])


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.long
def test_tab_completes_a_command_a_name_and_a_flag(shell, tmp_path):
    if not shutil.which(shell) and not os.environ.get("CI"):
        pytest.skip(f"This needs `{shell}` on PATH.")
    flags, switch_on = SHELLS[shell]
    # It completes with the real command, and writes down the line that the shell runs in the end.
    (spy := tmp_path / "bin" / "cronograph").parent.mkdir()
    spy.write_text(f'#!/bin/sh\n[ "$_CRONOGRAPH_COMPLETE" ] && exec "{COMMAND}"\necho "$@" > "$HOME/ran"\n')
    spy.chmod(0o755)
    environment = os.environ | {"PATH": f"{spy.parent}:{os.environ['PATH']}", "HOME": str(tmp_path), "TERM": "dumb"}
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen(["setsid", "--ctty", shell, *flags, "-i"], env=environment, **streams)

    def written(file: Path):
        while select.select([keyboard], [], [], 0)[0]:
            os.read(keyboard, 4096)
        return file.exists() and file.read_text()

    try:
        os.write(keyboard, f"{switch_on}; echo yes > ~/ready\n".encode())
        until(lambda: written(tmp_path / "ready"))
        os.write(keyboard, b"cronograph sched\ttri\tni\t--js\t\n")
        assert until(lambda: written(tmp_path / "ran")) == "schedules trigger nightly --json\n"
    finally:
        process.kill()
        process.wait()
        os.close(keyboard)
        os.close(terminal)


def test_a_misspelt_command_gets_a_suggestion(project):
    project.cli("lnit", code=2)
    assert "'lint'" in project.said()
