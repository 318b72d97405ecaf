"""The job that `init --ci gitlab` writes. Its script is run in one shell, as GitLab's runner does."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from runner.language.repo import Repo
from runner.lint.findings import Finding
from runner.lint.formats.gitlab import render
from tests.support.github import publish_checkout, run_script, serve_github
from tests.support.packages import needs_a_package

INIT = "init --ci gitlab --source https://example.com/team/cronograph@abc"
WORKFLOW = """
    nodes:
      ask: {type: input}
      answer: {type: agent, instructions: Be brief.}
      done: {type: output}
    edges:
      - ask -> answer -> done
"""


def start(project, folder, init=INIT):
    project.write(f"{folder}/workflows/greet.yaml", WORKFLOW)
    tests = "[{name: it answers, replies: {answer: Hello.}, expect: {answer: Hello.}}]"
    project.write(f"{folder}/workflows/greet.tests.yaml", tests)
    project.commit()
    project.cli(init, folder)
    base = project.commit()
    project.edit(f"{folder}/workflows/greet.yaml", "Be brief.", "Be kind.")
    return base


def run_job(project, base, *, install=False):
    """Gives the process, and the files that GitLab would collect."""
    project.commit()
    (job,) = yaml.safe_load((project.root / ".gitlab-ci.yml").read_text()).values()
    script, env = job["script"], job["variables"] | {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base}
    if not install:
        script = [f"work={Path(sys.executable).parents[1]}", script[2], script[4]]
    done = run_script("\n".join(script), project.root, env)
    paths = {"plan": job["artifacts"]["paths"][0], **job["artifacts"]["reports"]}
    return done, {name: project.root / path for name, path in paths.items()}


@pytest.mark.long
def test_a_sound_change_passes_and_a_broken_one_fails_with_every_report(project):
    base = start(project, "team's ops")
    done, files = run_job(project, base)
    assert done.returncode == 0, done.stdout
    assert "Be kind." in files["plan"].read_text()
    assert json.loads(files["codequality"].read_text()) == []
    assert [case.get("name") for case in ElementTree.parse(files["junit"]).iter("testcase")] == ["it answers"]

    project.edit("team's ops/workflows/greet.yaml", "-> done", "-> don")
    done, files = run_job(project, base)
    (finding,) = json.loads(files["codequality"].read_text())
    assert (done.returncode, finding["severity"]) == (1, "major")
    assert finding["location"] == {"path": "team's ops/workflows/greet.yaml", "lines": {"begin": 6}}
    assert "Lint finds 1 error" in files["plan"].read_text()


@pytest.mark.slow
def test_the_job_fetches_installs_and_passes(project, tmp_path):
    publish_checkout(tmp_path / "public" / "cronograph")
    with serve_github(tmp_path) as server:
        base = start(project, ".", f"init --ci gitlab --source {server.url}/public/cronograph@HEAD")
        needs_a_package(project, tmp_path)
        done, files = run_job(project, base, install=True)
    assert (done.returncode, "ok    loud" in done.stdout) == (0, True), done.stdout
    assert "Be kind." in files["plan"].read_text()


def test_a_pipeline_that_is_there_is_kept_and_told_what_to_include(project):
    pipeline = project.write(".gitlab-ci.yml", "build: {script: [make]}\n")
    assert "- local: .gitlab/cronograph.yml" in project.cli(INIT)
    assert pipeline.read_text() == "build: {script: [make]}\n"
    assert list(yaml.safe_load((project.root / ".gitlab/cronograph.yml").read_text())) == ["cronograph"]
    assert not (project.root / ".github").exists()


def test_a_second_init_adds_no_second_job(project):
    project.cli(INIT)
    assert "include" not in project.cli(INIT)
    assert not (project.root / ".gitlab").exists()


def test_fingerprints_are_unique_and_outlast_a_move(project):
    def fingerprints(*lines):
        findings = [Finding("workflows/w.yaml", line, 1, "schema", "The same words.") for line in lines]
        return [one["fingerprint"] for one in json.loads(render(findings, Repo(project.root)))]

    assert len(set(fingerprints(2, 5))) == 2
    assert fingerprints(3, 9) == fingerprints(2, 5)
