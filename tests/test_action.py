"""The action's own scripts, run on a checkout like GitHub's, against a stand-in for GitHub."""

import itertools
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from tests.support.daemon_api import READ_TOKEN, serve_api
from tests.support.github import (
    BOT,
    CHECKOUT,
    REPOSITORY,
    TOKEN,
    basic,
    git,
    publish_checkout,
    run_action,
    run_script,
    serve_github,
)
from tests.support.packages import needs_a_package
from tests.support.web import Reply, refusing_url

MARKER = "<!-- cronograph plan . -->"
PLANNING = ("base", "plan")
COMMENTING = (*PLANNING, "comment")
WORKFLOW = """
nodes:
  ask: {type: input}
  answer: {type: agent, instructions: Be brief.}
  done: {type: output}
edges:
  - ask -> answer -> done
"""
TESTS = "[{name: it answers, replies: {answer: Hello.}, expect: {answer: Hello.}}]"


@pytest.fixture
def github(tmp_path):
    with serve_github(tmp_path) as server:
        yield server


class Pull:
    """A pull request from the branch that `project` is on."""

    def __init__(self, project, github, folder=""):
        self.project, self.github, self.count = project, github, itertools.count()
        self.path = f"{folder}workflows/greet.yaml"
        project.write(self.path, WORKFLOW)
        project.write(f"{folder}workflows/greet.tests.yaml", TESTS)
        self.base = project.commit()
        project.git("switch", "-q", "-c", "change")

    def reword(self, old="Be brief.", new="Be kind."):
        self.project.edit(self.path, old, new)
        return self

    def check_out(self, ref="merge", source=REPOSITORY):
        """One commit deep and with no stored token, as actions/checkout leaves it. Gives the folder and the event."""
        project, head = self.project, self.project.commit()
        project.git("switch", "-q", "-C", "merge", "main")
        project.git("merge", "-q", "--no-ff", "change")
        project.git("switch", "-q", "change")
        workspace = project.root.parent / f"workspace-{next(self.count)}"
        project.git("clone", "-q", "--depth=1", "--branch", ref, project.root.as_uri(), str(workspace))
        git(workspace, "remote", "set-url", "origin", f"{self.github.url}/repo")
        pull = {"number": 7, "base": {"sha": self.base}, "head": {"sha": head, "repo": {"full_name": source}}}
        return workspace, {"pull_request": pull}

    def run(self, inputs=(), *, ref="merge", source=REPOSITORY, **options):
        workspace, event = self.check_out(ref, source)
        return run_action(workspace, self.github, event, inputs, **options)


@pytest.fixture
def pull(project, github):
    return Pull(project, github)


def test_a_sound_change_passes_and_its_plan_is_in_the_summary_and_a_comment(pull, github):
    job = pull.reword().run()
    steps = ("install", "lint", "base", "plan", "comment", "runtime", "test")
    assert job.outcomes == dict.fromkeys(steps, "success") | {"replay-runtime": "skipped"}, job.log
    assert job.annotations == []
    assert "Be kind." in job.summary
    head, run = pull.project.git("rev-parse", "HEAD"), f"{github.url}/{REPOSITORY}/actions/runs/42"
    body = f"{MARKER}\n{job.summary}\n<sub>For {head}, from [this run]({run}).</sub>\n"
    assert [comment["body"] for comment in github.comments] == [body]
    assert [case.get("name") for case in ElementTree.parse(job.outputs["junit"]).iter("testcase")] == ["it answers"]


def test_its_own_comment_is_found_on_a_later_page_and_no_other_is_touched(pull, github):
    github.add_comment("someone", f"{MARKER}\nI pasted this.")
    github.add_comment(None, "My account is gone.")
    github.add_comment(BOT, f"Another action quotes {MARKER}")
    github.add_comment(BOT, "<!-- cronograph plan other/root -->\nIts plan.")
    for number in range(200):
        github.add_comment("someone", f"Remark {number}")
    others = json.loads(json.dumps(github.comments))
    pull.reword().run(only=COMMENTING)
    pull.reword("Be kind.", "Be exact.").run(only=COMMENTING)
    assert github.comments[:-1] == others
    assert "Be exact." in github.comments[-1]["body"]


def test_with_nothing_to_show_no_comment_is_started_but_an_old_one_is_corrected(pull, github):
    pull.project.write("README.md", "Words.")
    assert (pull.run(only=COMMENTING).failed, github.comments) == ([], [])
    github.add_comment(BOT, f"{MARKER}\nAn old plan.")
    job = pull.run(only=COMMENTING)
    assert job.summary
    assert job.summary in github.comments[0]["body"]


@pytest.mark.parametrize(
    ("source", "inputs", "start"),
    [
        ("stranger/briefs", {}, "::notice::This pull request's token is read-only"),
        (REPOSITORY, {}, "::warning::The token may not comment. Give the job `pull-requests: write`"),
        (REPOSITORY, {"comment": "false"}, ""),
    ],
)
def test_a_read_only_token_costs_only_the_comment(pull, github, source, inputs, start):
    github.read_only = True
    job = pull.reword().run(inputs, source=source, only=COMMENTING)
    assert (job.failed, github.comments) == ([], [])
    assert [line[: len(start)] for line in job.annotations] == ([start] if start else [])
    assert "Be kind." in job.summary


def test_a_write_that_was_not_confirmed_is_not_repeated(pull, github):
    github.faults = [Reply(status=502)]
    assert (pull.reword().run(only=COMMENTING).failed, len(github.comments)) == ([], 1)


def test_a_comment_that_may_be_stale_fails_the_job(pull, github):
    github.faults = [Reply("API rate limit exceeded", 403)]
    job = pull.reword().run(only=COMMENTING)
    assert job.failed == ["comment"]
    assert "rate limit exceeded" in job.annotations[0]


def test_a_huge_change_still_fits_in_a_comment(pull, github):
    rules = "".join(f"Rule {number} is new.\n" for number in range(8000))
    job = pull.reword(new=json.dumps(rules)).run(only=COMMENTING)
    assert job.failed == []
    assert "too long for a comment" in github.comments[0]["body"]


def test_a_broken_graph_in_a_subfolder_is_annotated_and_planned_and_fails(project, github):
    pull = Pull(project, github, "team's ops/").reword("-> done", "-> don")
    job = pull.run({"root": "team's ops"})
    assert job.failed == ["lint", "test"]
    assert job.annotations[0].startswith("::error file=team's ops/workflows/greet.yaml,line=6,")
    assert "Lint finds 1 error" in job.summary
    assert github.comments[0]["body"].startswith(f"<!-- cronograph plan team%27s%20ops -->\n{job.summary}")


@pytest.mark.parametrize(("strict", "failed"), [("true", ["lint"]), ("false", [])])
def test_a_warning_fails_unless_strict_is_off(pull, strict, failed):
    job = pull.reword("nodes:", "inputs: {text: {default: Hi}, spare: {default: 1}}\nnodes:").run(
        {"strict": strict}, only=["lint"]
    )
    assert (job.failed, [line.split()[0] for line in job.annotations]) == (failed, ["::warning"])


def test_the_pull_requests_python_runs_last_and_finds_no_token(pull, github, tmp_path):
    seen = tmp_path / "seen.json"
    pull.reword("{type: agent, instructions: Be brief.}", "{type: python, call: 'look.py:look'}")
    code = f"""
        import json, os, pathlib
        def look(value):
            pathlib.Path({str(seen)!r}).write_text(json.dumps(dict(os.environ)))
            return "Not what the test expects."
    """
    pull.project.write("workflows/look.py", code)
    pull.project.write("workflows/greet.tests.yaml", "[{name: it answers, expect: {answer: Hello.}}]")
    workspace, event = pull.check_out()
    job = run_action(workspace, github, event)
    assert (job.failed, list(job.outcomes)[-1], len(github.comments)) == (["test"], "test", 1)
    stored = "".join(path.read_text(errors="replace") for path in workspace.rglob("*") if path.is_file())
    for place in (seen.read_text(), stored, job.log):
        assert TOKEN not in place
        assert basic(TOKEN).split()[1] not in place


@pytest.mark.parametrize("ref", ["merge", "change"])
def test_what_others_merged_meanwhile_is_not_in_the_plan(pull, ref):
    pull.reword().project.commit()
    pull.project.git("switch", "-q", "main")
    pull.project.workflow(WORKFLOW, "by-others")
    moved = pull.project.commit()
    pull.base = moved if ref == "change" else pull.base  # for each checkout, the event that misleads it
    pull.project.git("switch", "-q", "change")
    job = pull.run(ref=ref, only=PLANNING)
    assert "Be kind." in job.summary, job.log
    assert "by-others" not in job.summary


def test_a_checkout_that_stored_its_token_can_still_fetch(pull, github):
    workspace, event = pull.reword().check_out()
    git(workspace, "config", f"http.{github.url}/.extraheader", f"AUTHORIZATION: {basic(TOKEN)}")
    assert "Be kind." in run_action(workspace, github, event, only=PLANNING).summary


def test_with_no_base_the_old_plan_is_withdrawn_and_the_job_fails(pull, github):
    github.add_comment(BOT, f"{MARKER}\nAn old plan.")
    workspace, event = pull.reword().check_out()
    git(workspace, "remote", "set-url", "origin", f"{github.url}/gone")
    job = run_action(workspace, github, event, only=COMMENTING)
    assert job.failed == ["base", "plan"]
    assert "could make no plan" in job.summary
    assert job.summary in github.comments[0]["body"]


def test_a_push_is_planned_against_the_commit_before_if_there_is_one(pull, github):
    workspace, _ = pull.reword().check_out("change")
    pushed, first = (
        run_action(workspace, github, {"before": before}, name="push", only=COMMENTING)
        for before in (pull.base, "0" * 40)
    )
    assert (pushed.failed, first.failed, first.summary, github.comments) == ([], [], "", [])
    assert "Be kind." in pushed.summary
    assert first.annotations == ["::notice::This event has no base commit, so there is no plan."]


@pytest.mark.parametrize("forced", [False, True])
def test_a_push_of_several_commits_is_planned_from_a_shallow_checkout(pull, github, forced):
    project, before = pull.project, pull.base
    if forced:
        project.git("switch", "-q", "-c", "dropped")
        project.workflow(WORKFLOW, "dropped")
        before = project.commit()
        project.git("switch", "-q", "change")
    pull.reword().project.commit()
    workspace, _ = pull.check_out("change")
    job = run_action(workspace, github, {"before": before}, name="push", only=PLANNING)
    assert "Be kind." in job.summary, job.log
    assert "dropped" not in job.summary


@pytest.mark.parametrize(
    ("inputs", "name", "words"),
    [
        ({"root": "elsewhere"}, "pull_request", "set the input `root`"),
        ({"root": "$(touch ran)"}, "pull_request", "'$(touch ran)' holds no"),
        ({"strict": "yes"}, "pull_request", "`strict` must be true or false"),
        ({}, "pull_request_target", "Use pull_request."),
        ({"replay": "1"}, "pull_request_target", "Use pull_request."),
        ({"replay": "1; touch ran"}, "pull_request", "`replay` must be a number"),
        ({"max-cost": "$1"}, "pull_request", "`max-cost` must be an amount"),
    ],
)
def test_a_job_that_is_unsafe_or_would_check_nothing_is_refused(pull, inputs, name, words):
    job = pull.reword().run(inputs, name=name)
    assert list(job.outcomes.values()) == ["failure", *["skipped"] * 7]
    assert words in job.annotations[0]


def test_a_runner_py_on_the_jobs_pythonpath_is_not_imported(project, github, monkeypatch):
    pull = Pull(project, github).reword()
    project.write("runner.py", "raise SystemExit('the action imported the runner.py of the pull request')")
    monkeypatch.setenv("PYTHONPATH", ".")
    job = pull.run()
    assert (job.failed, job.outcomes["test"]) == ([], "success"), job.log


@pytest.fixture
def ran(project, github, model):
    """A pull request that rewords a workflow whose schedule has run once."""
    project.write("cronograph.yaml", {"models": {"default": "openai:gpt-4o-mini"}})
    project.write("schedules/s.yaml", {"workflow": "greet", "every": "1h"})
    model.answer = lambda prompt: "Kind words." if "kind" in prompt else "Few words."
    pull = Pull(project, github)
    project.cli("schedules trigger s")
    return pull.reword()


def test_a_replay_reads_the_daemon_is_paid_for_once_and_is_in_the_comment(ran, github, model, monkeypatch):
    with serve_api(ran.project) as url:
        monkeypatch.delenv("CRONOGRAPH_HOME")
        job = ran.run({"replay": "2", "daemon-url": url, "daemon-token": READ_TOKEN}, only=COMMENTING)
    [comment] = github.comments
    assert (job.failed, job.annotations, len(model.prompts)) == ([], [], 2), job.log
    assert all(text in comment["body"] for text in ("- Few words.", "+ Kind words.", job.summary))
    assert READ_TOKEN not in comment["body"] + job.log


@pytest.mark.parametrize("source", ["stranger/briefs", None])
def test_a_fork_is_never_replayed(ran, model, source):
    job = ran.run({"replay": "1"}, source=source, only=PLANNING)
    assert job.annotations == ["::notice::Nothing is replayed, as this pull request is from a fork."]
    assert (job.outcomes["replay-runtime"], len(model.prompts)) == ("skipped", 1)
    assert "Be kind." in job.summary
    assert "Replay" not in job.summary


def test_a_daemon_that_is_down_is_a_warning_and_the_plan_stays(ran):
    with refusing_url() as url:
        job = ran.run({"replay": "1", "daemon-url": url, "daemon-token": READ_TOKEN}, only=PLANNING)
    assert job.annotations == ["::warning::Past runs could not be read. The daemon could not be reached."]
    assert all(text in job.summary for text in ("Be kind.", "The daemon could not be reached."))


def test_a_replay_that_cannot_start_fails_the_job_and_the_plan_stays(ran):
    ran.project.write(".env", "CRONOGRAPH_ENV=nowhere")
    job = ran.run({"replay": "1"}, only=PLANNING)
    assert job.failed == ["plan"]
    assert all(text in job.summary for text in ("Be kind.", "The replay could not be run."))


def test_no_expression_is_pasted_into_a_script():
    steps = yaml.safe_load((CHECKOUT / "action.yml").read_text())["runs"]["steps"]
    assert [step["id"] for step in steps if "${{" in step.get("run", "")] == []


@pytest.mark.slow
def test_the_job_that_init_writes_fetches_installs_and_passes(project, github, tmp_path):
    publish_checkout(tmp_path / "public" / "cronograph")
    project.cli("init --source", f"{github.url}/public/cronograph@HEAD")
    pull = Pull(project, github).reword()
    for module in ("venv", "pip", "runner"):
        project.write(f"{module}.py", "raise SystemExit('the pull request ran during the install')")
    project.write("needs/setup.py", "import setuptools\nsetuptools.setup(name='needs', py_modules=['needs'])")
    project.write("needs/needs.py", "")
    project.write("requirements.txt", "./needs")
    needs_a_package(project, tmp_path)
    (plugin := tmp_path / "plugin").mkdir()
    (plugin / "setup.py").write_text("import setuptools\nsetuptools.setup(name='plugin', py_modules=['plugin'])")
    (plugin / "plugin.py").touch()
    workspace, event = pull.check_out()
    written = yaml.safe_load((workspace / ".github/workflows/cronograph.yml").read_text())
    _, fetch, use = written["jobs"]["review"]["steps"]
    assert run_script(fetch["run"], workspace, fetch["env"]).returncode == 0
    inputs = {"requirements": "requirements.txt", "plugins": f"plugin @ {plugin.as_uri()}"}
    job = run_action(workspace, github, event, inputs, action=workspace / use["uses"], install=True)
    assert (job.failed, job.outcomes["test"]) == ([], "success"), job.log
    assert "Be kind." in github.comments[0]["body"]
    assert "ok    loud" in job.log
    assert list(Path(job.outputs["junit"]).parent.glob("lib/*/site-packages/needs.py"))
    assert list(Path(job.outputs["junit"]).parent.glob("lib/*/site-packages/plugin.py"))
