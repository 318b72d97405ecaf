import os
import subprocess

import pytest

from runner.daemon import commit_checks
from runner.ledger.state import State
from tests.support.rig import PLAIN


@pytest.fixture
def good(rig, project):
    """The project is the remote."""
    rig.schedule()
    commit = project.commit()
    rig.start(url=project.root, ref="main")
    return commit


def applied(rig):
    return rig.current.live and rig.current.live.pin.commit


def merge(rig):
    commit = rig.project.commit()
    rig.follower.poll()
    return commit


def test_a_bad_commit_alerts_once_with_its_sha_and_the_last_good_one_outlasts_a_restart(rig, project, good):
    project.edit("workflows/w.yaml", "q -> out", "q -> nowhere")
    bad = merge(rig)
    rig.follower.poll()
    assert [(event["commit"], event["applied"]) for event in rig.events("commit.rejected")] == [(bad, good)]
    rig.start(url=project.root, ref="main")
    rig.reach("01:00")
    assert [(run["commit"], run["status"]) for run in rig.runs()] == [(good, "succeeded")]
    assert rig.alerts() == [("commit", f"The commit {bad} was rejected")]
    assert "[unknown-node]" in rig.received("/alert")[0]["message"]
    shown = project.cli("schedules list")
    assert f"applied {good} at" in shown and f"rejected {bad} at" in shown

    project.git("reset", "-q", "--hard", good)
    rig.follower.poll()
    assert "rejected" not in project.cli("schedules list")


def test_a_run_keeps_its_commit_and_its_python_through_a_force_push(rig, project, good):
    project.workflow("""
        nodes: {q: {type: input}, say: {type: python, call: "code.py:say"}, out: {type: output}}
        edges: [q -> say -> out]
    """)
    project.write("workflows/code.py", "import words\ndef say(value): return words.WORD")
    project.write("workflows/words.py", "WORD = 'old'")
    rig.schedule(overlap="queue")
    old = merge(rig)
    rig.reach("01:00", work=False)
    project.write("workflows/words.py", "WORD = 'new'")
    project.git("reset", "-q", "--soft", good)
    new = merge(rig)
    rig.reach("02:00")
    assert [(run["commit"], run["answer"]) for run in rig.runs()] == [(old, "old"), (new, "new")]


def test_a_commit_whose_tests_fail_is_rejected_and_one_whose_tests_pass_is_applied(rig, project, good):
    project.write("workflows/w.tests.yaml", [{"name": "says it", "expect": {"answer": "Something else."}}])
    merge(rig)
    assert applied(rig) == good
    assert "FAIL  w: says it" in rig.events("commit.rejected")[0]["error"]
    project.edit("workflows/w.tests.yaml", "Something else.", "The brief.")
    assert merge(rig) == applied(rig)


def test_a_commits_tests_get_none_of_the_daemons_secrets(rig, project):
    os.environ.update(CRONOGRAPH_HOME=str(project.root / ".cronograph"), OF_THE_SERVICE="a-secret-1")
    project.write(".env", "OF_THE_FILE=a-secret-2")
    project.write(".gitignore", ".env")
    rig.state = State(project.root)
    project.workflow("""
        nodes: {q: {type: input}, look: {type: python, call: "code.py:look"}, out: {type: output}}
        edges: [q -> look -> out]
    """)
    project.write(
        "workflows/code.py",
        """
        import os, pathlib
        def look(value):
            if any((folder / ".env").exists() for folder in pathlib.Path(__file__).parents):
                return "A library would find .env."
            names = ("OF_THE_SERVICE", "OF_THE_FILE", "CRONOGRAPH_DATABASE_URL", "PATH")
            return " ".join(name for name in names if name in os.environ)
        """,
    )
    project.write("workflows/w.tests.yaml", [{"name": "sees", "expect": {"answer": "PATH"}}])
    assert rig.deploy() == applied(rig)


def test_tests_that_hang_reject_the_commit_but_a_daemon_that_stops_does_not_judge(rig, project, good, monkeypatch):
    project.workflow("""
        nodes: {q: {type: input}, hang: {type: python, call: "code.py:hang"}, out: {type: output}}
        edges: [q -> hang -> out]
    """)
    project.write("workflows/code.py", "import time\ndef hang(value): time.sleep(600)")
    project.write("workflows/w.tests.yaml", [{"name": "ends", "expect": {"status": "succeeded"}}])
    rig.stopping.set()
    merge(rig)
    assert (applied(rig), rig.alerts()) == (good, [])
    rig.stopping.clear()
    monkeypatch.setattr(commit_checks, "TEST_SECONDS", 0)
    rig.follower.poll()
    assert (applied(rig), "did not end" in rig.events("commit.rejected")[0]["error"]) == (good, True)


def test_a_commit_with_nothing_in_it_does_not_stop_the_schedules(rig, project, good):
    project.git("rm", "-rq", ".")
    merge(rig)
    assert (applied(rig), [kind for kind, _ in rig.alerts()]) == (good, ["commit"])


def test_a_remote_that_is_out_of_reach_alerts_once_after_a_while_and_the_schedules_go_on(rig, project, good):
    (project.root / ".git").rename(project.root / "away")
    rig.start("00:55", url=project.root, ref="main")
    alerts = []
    for time in ("01:00", "01:11", "02:00"):
        rig.reach(time)
        rig.follower.poll()
        alerts.append(len(rig.alerts()))
    assert (alerts, rig.slots()) == ([0, 1, 1], ["01:00 succeeded", "02:00 succeeded"])
    assert rig.alerts() == [("commit", "The repository has been out of reach since 2027-01-04T00:55:00Z")]
    (project.root / "away").rename(project.root / ".git")
    assert merge(rig) == applied(rig)
    assert (len(rig.events("upstream.unreachable")), len(rig.events("upstream.reached"))) == (1, 1)


def test_a_folder_of_a_remote(rig, project):
    project.write("ops/workflows/inner.yaml", PLAIN)
    commit = project.commit()
    rig.start(url=project.root, prefix="absent/")
    assert (applied(rig), rig.events("commit.rejected")[0]["error"]) == (None, "It has no folder absent/.")
    rig.start(url=project.root, prefix="ops/")
    assert (applied(rig), list(rig.current.live.repo.workflow_paths)) == (commit, ["inner"])


def test_only_a_commit_signed_by_an_allowed_key_is_applied(rig, project, tmp_path):
    def signed_by(name):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True)
        signing = ("-c", "gpg.format=ssh", "-c", f"user.signingKey={tmp_path / name}")
        project.git(*signing, "commit", "-q", "-S", "--allow-empty", "-m", "Signed")
        return project.git("rev-parse", "HEAD")

    project.commit()
    trusted = signed_by("ours")
    (tmp_path / "allowed").write_text(f"test@example.com {(tmp_path / 'ours.pub').read_text()}")
    rig.start(url=project.root, allowed_signers=tmp_path / "allowed")
    merge(rig)
    signed_by("other")
    rig.follower.poll()
    assert applied(rig) == trusted
    assert [event["error"].partition(".")[0] for event in rig.events("commit.rejected")] == [
        "It is not signed",
        "Its signature is not by a trusted key",
    ]


def test_lints_excerpt_keeps_its_layout_in_the_alert(rig, project, good):
    rig.schedule(alert=[{"file": "alert.md"}])
    merge(rig)
    project.workflow("nodes: {q: {type: input}}\nedges: [q -> nowhere]\n")
    merge(rig)
    rig.post()
    project.cli("lint", code=1)
    assert f"```\n{project.last.stdout.strip()}\n```" in (project.home / "out/alert.md").read_text()
