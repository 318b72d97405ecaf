import os
import shlex
import subprocess
import sys

import pytest

from runner.language.repo import Repo
from runner.runs.dependencies import UnmetDependencies, require_dependencies
from tests.support.packages import build_wheel, declare, lay_out, remove, write_loud

UNMET = "The `dependencies` in cronograph.yaml are not met. `tiny-shout>=1`: It is not installed."


@pytest.fixture
def site(project, tmp_path, monkeypatch):
    (site := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(site)
    os.environ["PYTHONPATH"] = str(site)
    write_loud(project)
    declare(project, "tiny-shout>=1")
    return site


@pytest.mark.parametrize(
    ("requirement", "rule"),
    [
        ("tiny-shout=1", "schema"),
        ("-r requirements.txt", "schema"),
        ("a @ https://example.com/a.whl\n--pre", "schema"),
        ("a; os_name ~= 'posix'", "schema"),
        ("a; extra == 'b'", "schema"),
        ("a; " + "(" * 490 + ")" * 490, "schema"),
        ("a" * 1001, "schema"),
        ("a @ https://me:${TOKEN}@example.com/a.whl", "schema"),
        ("a[b] @ git+https://me:hunter2-hunter2@example.com/a@v1", "secret"),
        ("a@https://example.com/a.whl?token=hunter2-hunter2", "secret"),
    ],
    ids=lambda value: value[:30],
)
def test_lint_checks_the_form_at_its_line_and_not_what_is_installed(project, requirement, rule):
    declare(project, "tiny-absent[x]>=1; os_name == 'posix'", "b @ git+ssh://git@example.com/b@v1", requirement)
    assert project.findings() == [("cronograph.yaml", 4, rule)]
    project.cli("doctor", code=1)
    assert "hunter2" not in project.said()


@pytest.mark.long
def test_commands_refuse_before_anything_runs_and_only_what_has_python(project, site):
    project.workflow("{nodes: {q: {type: input}, out: {type: output}}, edges: [q -> out]}")
    project.workflow(
        "{nodes: {q: {type: input}, m: {type: workflow, uses: loud}, out: {type: output}}, edges: [q -> m -> out]}",
        "outer",
    )
    project.write("workflows/loud.eval.yaml", {"cases": [{"name": "one", "exact": "HELLO 1.0"}]})
    project.write("schedules/s.yaml", {"workflow": "loud", "every": "1h", "deliver": [{"file": "a.md"}]})
    for command in ("run loud", "run outer", "test", "eval loud", "schedules trigger s"):
        project.cli(command, code=1)
        assert f"{UNMET} To install what is missing, run: " in " ".join(project.said().split()), command
    assert project.runs() == []
    assert project.run("Hi")["answer"] == "Hi"
    lay_out(site)
    assert project.run(name="loud")["answer"] == "HELLO 1.0"


@pytest.mark.long
def test_an_approval_is_not_taken_while_its_run_lacks_a_package(project, site):
    project.workflow("""
        nodes:
          q: {type: input}
          ask: {type: approval}
          loud: {type: python, call: "loud.py:loud"}
          out: {type: output}
          held: {type: output}
        edges: [q -> ask, ask.approved -> loud -> out, ask.rejected -> held]
    """)
    declare(project, "tiny-shout==1.0")
    lay_out(site)
    run = project.run("Hi", code=3)["id"]
    remove(site)
    project.cli("approve", run, code=1)
    assert "It is not installed" in project.said()
    lay_out(site, version="2.0")
    assert project.cli("approve --json", run)["answer"] == "HI 2.0"


def test_an_import_that_is_not_declared_points_to_the_field(project, site):
    declare(project)
    assert "under `dependencies` in cronograph.yaml" in project.run(name="loud", code=1)["error"]["message"]


@pytest.mark.long
def test_the_command_that_doctor_prints_mends_what_it_found(project, site, tmp_path):
    def examined(code):
        return [one for one in project.cli("doctor --json", code=code) if one["area"] == "package"]

    (folder := tmp_path / "team's wheels").mkdir()
    wanted = [f"tiny-shout @ {build_wheel(folder).as_uri()} ; os_name != 'x'", "tiny-shout<2", "old; os_name == 'x'"]
    declare(project, *wanted)
    found = examined(1)
    assert [(one["status"], one["subject"]) for one in found] == list(
        zip(("error", "error", "ok"), wanted, strict=True)
    )
    command = found[1]["message"].partition("run: ")[2]
    path = f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"  # noqa: PTH120
    elsewhere = f"{command} --no-index --target {shlex.quote(str(site))}"
    subprocess.run(elsewhere, shell=True, check=True, capture_output=True, env=os.environ | {"PATH": path})
    assert {one["status"] for one in examined(0)} == {"ok"}


def test_an_install_command_shows_a_git_url_and_never_its_password(project, site):
    declare(
        project, plain := "a @ git+https://example.com/team/a@v1", "b @ git+https://me:hunter2-hunter2@example.com/b"
    )
    with pytest.raises(UnmetDependencies) as raised:
        require_dependencies(Repo(project.root))
    assert shlex.split(raised.value.hint)[-2:] == [plain, "b @ git+https://me:***************@example.com/b"]


def test_an_install_command_cannot_replace_a_version_that_cronograph_needs(project, site):
    declare(project, "PyYAML<3")
    with pytest.raises(UnmetDependencies) as raised:
        require_dependencies(Repo(project.root))
    assert shlex.split(raised.value.hint)[-2:] == ["PyYAML<3", "pyyaml>=6.0.5"]


def test_a_plan_shows_a_change_to_the_list(project, site):
    project.commit()
    declare(project, "tiny-shout>=2")
    plan = project.cli("plan --base HEAD --json")["settings"]
    assert plan["gains"] == [{"kind": "package", "name": "tiny-shout>=2"}]
    assert [one["name"] for one in plan["differences"]] == ["dependencies"]
    assert "New Python package" in project.cli("plan --base HEAD")
