import os
import re
import subprocess

import jsonschema
import pytest
import yaml

from tests.support.github import CHECKOUT, run_script
from tests.support.project import COMMAND
from tests.support.web import refusing_url, serve

SHA = "1a2b3c4d" * 5
JOB = ".github/workflows/cronograph.yml"
FEED = "<rss version='2.0'><channel><item><title>Ferry</title><link>https://example.com/f</link></item></channel></rss>"


@pytest.fixture(autouse=True)
def no_origin(monkeypatch):
    """Whatever this checkout's own is."""
    monkeypatch.setattr("runner.cli.commands.init.installed_origin", lambda: None)


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".git" not in path.parts
    }


def read(project, path):
    return yaml.safe_load((project.root / path).read_text())


def steps(project, path=JOB):
    return read(project, path)["jobs"]["review"]["steps"]


def test_a_new_repo_lints_and_passes_its_tests_and_every_file_is_reported(project):
    said = project.cli("init")
    assert sorted(re.findall("(?m)^wrote +(.*)", said)) == sorted(files(project.root))
    assert "cronograph schedules trigger brief" in said
    project.cli("lint --strict")
    assert project.cli("test") == "ok    brief: 2 cases\n\n2 passed, 0 failed.\n"


@pytest.mark.parametrize("in_git", [False, True])
def test_the_brief_is_delivered_before_any_commit(project, in_git):
    if in_git:
        project.git("init", "-q")
    assert ("git init" in project.cli("init")) != in_git
    script = project.script({"reminders": ["Choose feeds."]})
    with serve({"/feed": FEED}) as site:
        project.edit("workflows/brief/workflow.yaml", "https://lwn.net/headlines/rss", f"{site.url}/feed")
        record = project.cli("schedules trigger brief --json", *script)
    (delivered,) = files(project.home / "out").values()
    assert (record["status"], delivered.decode().strip()) == ("succeeded", record["answer"].strip())
    assert re.search(r"(?s)## News.*\[Ferry]\(https://example.com/f\).*## Notes.*Choose", record["answer"])


@pytest.mark.real_model
def test_the_embedded_model_writes_the_brief_when_no_feed_can_be_read(project):
    project.cli("init")
    project.edit("workflows/brief/workflow.yaml", "words: 40}", "words: 40, max_tokens: 60}")
    with refusing_url() as url:
        project.edit("workflows/brief/workflow.yaml", "https://lwn.net/headlines/rss", url)
        record = project.cli("schedules trigger brief --model local:tiny --json")
    assert (record["status"], record["deliveries"][0]["status"]) == ("degraded", "sent")
    assert {(call["node"], call["output_tokens"] > 0) for call in record["calls"]} == {("reminders", True)}


@pytest.mark.long
def test_each_file_points_editors_to_a_schema_in_the_repo_that_it_fits(project):
    project.cli("init")
    paths = [path for path in project.root.rglob("*.yaml") if not path.name.startswith(".")]
    assert len(paths) == 4
    for path in paths:
        schema = re.match(r"# yaml-language-server: \$schema=(\S+)\n", path.read_text())[1]
        jsonschema.validate(read(project, path), read(project, path.parent / schema))


def test_the_machines_time_zone_is_used(tmp_path):
    subprocess.run([COMMAND, "init", "a/b"], cwd=tmp_path, env=os.environ | {"TZ": "Asia/Kolkata"}, check=True)
    assert yaml.safe_load((tmp_path / "a/b/cronograph.yaml").read_text())["timezone"] == "Asia/Kolkata"


def test_an_unknown_time_zone_is_owned_up_to(project, monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: None)
    assert "time zone is not known" in project.cli("init")
    assert read(project, "cronograph.yaml")["timezone"] == "UTC"


def test_a_second_run_changes_nothing_and_brings_back_no_deleted_schedule(project):
    project.cli("init")
    project.edit("cronograph.yaml", "default: local", "default: local:tiny")
    (project.root / "schedules/brief.yaml").unlink()
    before = files(project.root)
    assert "wrote" not in project.cli("init")
    assert files(project.root) == before


def test_what_is_there_is_kept_and_what_it_lacks_is_said(project):
    project.write("cronograph.yml", "models: {default: local}\n")
    project.write(".pre-commit-config.yaml", "repos: []\n")
    project.write("schemas/tests.json", "{}")
    (project.root / "schemas/eval.json").symlink_to("../../nowhere.json")
    before = files(project.root)
    said = project.cli("init --source", f"https://github.com/o/n@{SHA}")
    assert before.items() <= files(project.root).items()
    assert not (project.root.parent / "nowhere.json").exists()
    assert f'Add the hook to its `repos`:\n\n  - repo: "https://github.com/o/n"\n    rev: "{SHA}"' in said
    assert "cronograph schema tests > schemas/tests.json" in said
    project.cli("lint --strict")  # with one settings file, and a time zone


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b".cronograph/\n.env\n"),
        (b"dist", b"dist\n.cronograph/\n.env\n"),
        (b"caf\xe9\r\n/.env\r\n", b"caf\xe9\r\n/.env\r\n.cronograph/\r\n"),
        (b"# .env\n.envrc\n.cronograph\n", b"# .env\n.envrc\n.cronograph\n.env\n"),
    ],
)
def test_ignores_are_appended_once(project, before, after):
    path = project.write(".gitignore", before)
    for _ in range(2):
        project.cli("init")
        assert path.read_bytes() == after


def test_an_ignore_file_that_git_cannot_read_is_left_alone(project):
    path = project.write(".gitignore", "dist\n".encode("utf-16"))
    assert "plain UTF-8" in project.cli("init")
    assert path.read_text("utf-16") == "dist\n"


def test_a_file_where_a_folder_must_go_is_refused(project):
    project.write("schedules", "mine")
    project.cli("init", code=2)
    assert "schedules is not a folder" in project.said()
    assert files(project.root) == {"schedules": b"mine"}


def test_a_source_on_github_is_the_hooks_repo_and_the_jobs_action(project):
    said = project.cli("init --source", f"https://me:hunter2@github.com/o/n.git@{SHA}")
    hook = {"repo": "https://github.com/o/n.git", "rev": SHA, "hooks": [{"id": "cronograph-lint"}]}
    assert read(project, ".pre-commit-config.yaml") == {"repos": [hook]}
    ours = yaml.safe_load((CHECKOUT / ".github/workflows/ci.yml").read_text())["jobs"]["check"]["steps"][0]
    assert steps(project) == [ours, {"uses": f"o/n@{SHA}"}]
    assert b"hunter2" not in said.encode() + b"".join(files(project.root).values())


@pytest.mark.parametrize("source", [(), ("--source", "git@git.example.com:o/n@v1")])
def test_with_no_address_for_ci_the_job_names_the_line_to_fill_in(project, source):
    number = int(re.search(f"fill in line (\\d+) of {JOB}", project.cli("init", *source))[1])
    assert (project.root / JOB).read_text().splitlines()[number - 1].strip().startswith('CRONOGRAPH_SOURCE: ""')
    fetch = steps(project)[1]
    done = run_script(fetch["run"], project.root, fetch["env"])
    assert (done.returncode, done.stdout.split(",")[0]) == (1, f"::error::Fill in CRONOGRAPH_SOURCE in {JOB}")


def test_in_a_subfolder_the_hook_and_the_job_go_where_git_and_github_look(project):
    project.git("init", "-q")
    project.cli("init ops/llm --source", f"https://github.com/o/n@{SHA}")
    hooks = read(project, ".pre-commit-config.yaml")["repos"][0]["hooks"]
    assert hooks == [{"id": "cronograph-lint", "entry": "cronograph -C ops/llm lint"}]
    assert steps(project, ".github/workflows/cronograph-ops-llm.yml")[1]["with"] == {"root": "ops/llm"}


@pytest.mark.parametrize(("path", "text"), [("cronograph.yaml", "version: 1"), (".gitignore", "mine/")])
def test_a_repository_that_it_only_lies_in_is_not_touched(project, path, text):
    project.write(path, text)
    project.commit()
    assert "git init" in project.cli("init mine")
    assert [name for name in files(project.root) if not name.startswith("mine/")] == [path]
    assert (project.root / "mine" / JOB).is_file()
