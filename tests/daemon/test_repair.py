import shutil

import pytest

from tests.support.rig import WAITS


def empty(files):
    for file in [file for file in files if file.is_file()]:
        file.chmod(0o600)
        file.write_bytes(b"")


DAMAGE = {
    "gone": lambda folder: shutil.rmtree(folder.parent),
    "a file": lambda folder: (shutil.rmtree(folder), folder.touch()),
    "no schedules": lambda folder: shutil.rmtree(folder / "schedules"),
    "emptied": lambda folder: empty(folder.rglob("*")),
    "edited": lambda folder: (file := folder / "workflows/w.yaml").write_text(file.read_text().replace("The", "Bad")),
    "added to": lambda folder: (folder / "schedules/stray.yaml").write_text("{"),
}
MIRROR_DAMAGE = {
    "gone": shutil.rmtree,
    "no HEAD": lambda mirror: (mirror / "HEAD").unlink(),
    "empty objects": lambda mirror: empty(mirror.glob("objects/??/*")),
}


def assert_delivers(rig):
    rig.reach("01:00")
    assert [sent["answer"] for sent in rig.received()] == ["The brief."]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_checkout_is_rebuilt_at_the_start(rig, damage):
    rig.schedule()
    commit = rig.deploy()
    DAMAGE[damage](rig.state.checkouts / commit)
    rig.start()
    assert_delivers(rig)
    assert rig.events("checkout.rebuilt") == ([] if damage == "gone" else [{"commit": commit}])


@pytest.mark.parametrize("damage", MIRROR_DAMAGE)
def test_so_is_the_mirror_and_a_bad_commit_that_came_meanwhile_still_alerts(rig, project, damage):
    rig.schedule()
    commit = project.commit()
    rig.start(url=project.root)
    DAMAGE["emptied"](rig.state.checkouts / commit)
    MIRROR_DAMAGE[damage](rig.state.mirror)
    remote = shutil.move(project.root / ".git", project.root.parent / "remote.git")  # so that only it has the commit
    project.edit("workflows/w.yaml", "q -> out", "q -> nowhere")
    project.git(f"--git-dir={remote}", "--work-tree=.", "commit", "-qam", "Bad")
    rig.start(url=remote)
    rig.follower.poll()
    assert_delivers(rig)
    assert [kind for kind, _ in rig.alerts()] == ["commit"]


def test_a_mirror_that_is_damaged_under_the_daemon_is_fetched_anew_and_not_into_the_repo_around_it(rig, project):
    project.commit()
    project.git("init", "-q", str(project.root.parent))
    rig.start(url=project.root)
    MIRROR_DAMAGE["no HEAD"](rig.state.mirror)
    commit = project.commit()
    rig.follower.poll()
    rig.follower.poll()
    assert rig.current.live.pin.commit == commit
    assert project.git("-C", "..", "for-each-ref") == ""


def test_a_waiting_runs_checkout_is_rebuilt_and_a_whole_one_is_left_alone(rig, project):
    project.workflow(WAITS)
    rig.schedule()
    old = rig.deploy()
    rig.reach("01:00")
    whole = rig.state.checkouts / rig.deploy()
    inode = whole.stat().st_ino
    DAMAGE["emptied"](rig.state.checkouts / old)
    rig.start()
    assert (rig.events("checkout.rebuilt"), whole.stat().st_ino) == ([{"commit": old}], inode)
    assert project.cli("approve --json", rig.runs()[0]["id"])["answer"] == "Draft."


def test_a_checkout_whose_commit_is_nowhere_else_still_runs(rig, project):
    rig.schedule()
    rig.deploy()
    shutil.rmtree(project.root / ".git")
    rig.start()
    assert_delivers(rig)
    assert len(rig.events("checkout.unchecked")) == (0 if rig.state.shared else 1)


def test_a_commit_is_not_judged_by_a_damaged_checkout(rig, project):
    rig.schedule()
    first = rig.deploy()
    rig.deploy()
    DAMAGE["emptied"](rig.state.checkouts / first)
    project.git("reset", "-q", "--hard", first)
    rig.follower.poll()
    assert (rig.current.live.pin.commit, rig.alerts()) == (first, [])
