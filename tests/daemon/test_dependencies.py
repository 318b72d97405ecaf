"""A daemon and the packages that a commit declares."""

import json
import os

import pytest

from runner.runs.dependencies import UnmetDependencies
from tests.support.packages import declare, lay_out, remove, write_loud
from tests.support.plugins import install  # noqa: F401 - a fixture
from tests.support.project import until
from tests.support.web import serve

pytestmark = pytest.mark.long
PLUGIN = """
    import tiny_shout

    def check(file, context):
        return []
"""


@pytest.fixture
def site(tmp_path, install):  # noqa: F811
    os.environ["PYTHONPATH"] = str(tmp_path / "site")
    return tmp_path / "site"


def loud(rig, requirement="tiny-shout"):
    write_loud(rig.project)
    (rig.project.root / "workflows/loud.tests.yaml").unlink()
    rig.schedule("loud", workflow="loud")
    declare(rig.project, requirement)


def test_a_commit_is_rejected_once_and_applied_when_its_package_is_there(rig, site):
    rig.schedule()
    first = rig.deploy()
    loud(rig, "tiny-shout>=2")
    second = rig.project.commit()
    for _ in range(2):
        rig.follower.poll()
    assert len(rig.events("commit.rejected")) == 1
    lay_out(site, version="1.0")
    rig.follower.poll()
    assert "Version 1.0 is installed" in str(rig.follower.problem)
    assert rig.current.live.pin.commit == first
    assert rig.alerts() == [("commit", f"The commit {second} was rejected")]
    assert "To install what is missing, run: " in rig.received("/alert")[0]["message"]

    lay_out(site, version="2.0")
    rig.follower.poll()
    assert (rig.current.live.pin.commit, rig.follower.problem) == (second, None)
    rig.reach("01:00")
    assert {one["answer"] for one in rig.received()} == {"The brief.", "HELLO 2.0"}


def test_after_a_restart_without_the_package_only_the_runs_that_need_it_wait(rig, site):
    rig.schedule()
    loud(rig)
    lay_out(site)
    rig.deploy()
    remove(site)
    rig.start()
    with pytest.raises(UnmetDependencies):
        rig.current.check_dependencies()
    rig.reach("01:00", work=False)
    for _ in range(2):
        for _, run, job in [rig.jobs.waiting.pop() for _ in rig.jobs.waiting.copy()]:
            rig.worker.work(run, job)
        rig.admit()
    assert (rig.slots(), rig.slots("loud")) == (["01:00 succeeded"], ["01:00 queued"])
    assert len(rig.events("run.declined")) == 1
    (alert,) = until(lambda: rig.received("/alert"))
    assert "`tiny-shout`: It is not installed." in alert["message"]

    lay_out(site)
    rig.work()
    assert rig.slots("loud") == ["01:00 succeeded"]


def test_a_run_of_an_earlier_commit_goes_on_with_the_version_that_the_new_one_needs(rig, site):
    loud(rig, "tiny-shout==1.0")
    lay_out(site)
    rig.deploy()
    rig.reach("01:00", work=False)
    lay_out(site, version="2.0")
    declare(rig.project, "tiny-shout==2.0")
    rig.deploy()
    rig.work()
    assert [one["answer"] for one in rig.received()] == ["HELLO 2.0"]


def test_a_plugin_is_loaded_once_it_is_there_and_an_upgrade_needs_a_restart(rig, site, install):  # noqa: F811
    rig.schedule()
    rig.deploy()
    rig.project.write("cronograph.yaml", {"plugins": ["acme"], "dependencies": ["acme", "tiny-shout"]})
    commit = rig.project.commit()
    rig.follower.poll()
    assert "`acme`: It is not installed." in str(rig.follower.problem)
    install(PLUGIN, rules={"acme-rule": ""})
    lay_out(site)
    rig.follower.poll()
    assert (rig.current.live.pin.commit, rig.follower.problem) == (commit, None)

    remove(site)
    with pytest.raises(UnmetDependencies):
        rig.start()
    lay_out(site)
    rig.start()
    about = site / "acme-1.0.dist-info/METADATA"
    about.write_text(about.read_text().replace("Version: 1.0", "Version: 2.0"))
    declare(rig.project, "acme>=2")
    rig.project.commit()
    rig.follower.poll()
    assert str(rig.follower.problem).endswith("this process has imported 1.0. Restart it.")


def test_once_fails_for_want_of_a_package_and_the_next_start_catches_up(project, site):
    def once(code):
        process = project.start("daemon --once")
        assert process.wait(180) == code, process.log()
        return " ".join(process.events("daemon.finished")[0]["failures"])

    write_loud(project)
    (project.root / "workflows/loud.tests.yaml").unlink()
    schedule = {"workflow": "loud", "every": "1s", "deliver": [{"file": "{{ run.id }}.md"}]}
    project.write("schedules/s.yaml", schedule)
    declare(project, "tiny-shout")
    project.commit()
    lay_out(site)
    once(0)
    remove(site)
    project.commit()
    failures = once(1)
    assert "The newest commit is not applied. The daemon on" in failures
    (left,) = project.runs("queued")
    assert f"The run {left['id']} was left in the queue" in failures
    lay_out(site)
    once(0)
    assert left["id"] in [run["id"] for run in project.runs("succeeded")]


def test_of_two_daemons_the_one_that_has_the_package_does_the_runs(project, postgres_url, tmp_path):
    def start(name):
        os.environ.update(CRONOGRAPH_HOME=str(tmp_path / name), PYTHONPATH=str(tmp_path / f"{name}-site"))
        return project.start("daemon --poll 1s --repo", f"file://{project.root}")

    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    lay_out(tmp_path / "has-site")
    with serve({"*": ""}) as hooks:
        write_loud(project)
        project.write("cronograph.yaml", {"dependencies": ["tiny-shout"], "alert": [{"file": "alert.md"}]})
        schedule = {"workflow": "loud", "every": "2s", "deliver": [{"webhook": hooks.url}]}
        for name in "stu":
            project.write(f"schedules/{name}.yaml", schedule)
        project.commit()
        lacks = start("lacks")
        until(lambda: lacks.events("commit.rejected"), 120)
        has = start("has")
        declined = until(lambda: lacks.events("run.declined"), 180)[0]["id"]
        until(lambda: declined in [run["id"] for run in project.runs("succeeded")], 120)
        for daemon in (has, lacks):
            daemon.terminate()
        assert [daemon.wait(120) for daemon in (has, lacks)] == [0, 0]
    assert (lacks.events("run.started"), project.runs("failed")) == ([], [])
    assert "`tiny-shout`: It is not installed." in lacks.events("daemon.trouble")[0]["error"]
    assert {json.loads(request.body)["answer"] for request in hooks.requests} == {"HELLO 1.0"}
