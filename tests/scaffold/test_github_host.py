"""The job that `init --host github` writes. Its shell steps are run, with a stand-in for GitHub's cache."""

import re
import sys
import tempfile
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import yaml

from runner.core.cron import Cron, Every
from runner.scaffold.host_times import cron_lines
from tests.support.github import CHECKOUT, Job, publish_checkout, run_script, serve_github
from tests.support.packages import needs_a_package
from tests.support.web import serve

FILE = ".github/workflows/cronograph-run.yml"
INIT = "init --host github --source https://example.com/team/cronograph@abc"


class Actions:
    """Each job gets a new checkout and a new temporary folder. Only `cache` lasts."""

    def __init__(self, project, **secrets):
        self.project, self.number, self.cache = project, 0, {}
        self.secrets = {"CRONOGRAPH_STATE_KEY": "0123456789abcdef" * 4, **secrets}

    def job(self, *, install=False, unsaved="nothing", **inputs):
        self.number += 1
        temp, job = Path(tempfile.mkdtemp(dir=self.project.root.parent)), Job()
        self.project.git("clone", "-q", ".", str(temp / "checkout"))
        written = yaml.safe_load((temp / "checkout" / FILE).read_text())["jobs"]["run"]
        context = {"runner.temp": str(temp), "github.run_id": str(self.number), "github.run_attempt": "1"}
        context |= {f"secrets.{name}": value for name, value in self.secrets.items()}
        context |= {f"inputs.{name}": value for name, value in inputs.items()}
        env = {"RUNNER_TEMP": str(temp), "GITHUB_RUN_NUMBER": str(self.number), "GITHUB_RUN_ATTEMPT": "1"}
        env |= {"GITHUB_OUTPUT": str(temp / "output"), "GITHUB_ENV": str(temp / "env")}
        for step in written["steps"][2:]:
            condition, name = step.get("if", ""), step.get("id", step["name"])
            if job.failed and "always()" not in condition:
                continue
            if not all(context.get(needed) for needed in re.findall(r"(\S+) != ''", condition)):
                continue
            if "uses" in step:
                passed = self._use_cache(step, _filled(step["with"], context), context, unsaved)
            else:
                (temp / "output").write_text("")
                script = _borrowing(step["run"]) if name == "install" and not install else step["run"]
                done = run_script(script, temp / "checkout", env | _filled(written["env"] | step["env"], context))
                passed, job.log = not done.returncode, job.log + done.stdout
                env |= _pairs(temp / "env")
                context |= {f"steps.{name}.outputs.{key}": value for key, value in _pairs(temp / "output").items()}
            job.outcomes[name] = "success" if passed else "failure"
        return job

    def _use_cache(self, step, given, context, unsaved):
        if "/save@" in step["uses"]:
            if not given["key"].endswith(unsaved):
                self.cache.setdefault(given["key"], Path(given["path"]).read_bytes())
            return True
        prefixes = filter(None, (given["key"], given.get("restore-keys")))
        key = next((key for prefix in prefixes for key in reversed(self.cache) if key.startswith(prefix)), "")
        if key and not given.get("lookup-only"):
            Path(given["path"]).write_bytes(self.cache[key])
        context[f"steps.{step['id']}.outputs.cache-matched-key"] = key
        return bool(key) or not given.get("fail-on-cache-miss")


def _filled(values, context):
    return {k: re.sub(r"\$\{\{ (\S+) }}", lambda m: context.get(m[1], ""), str(v)) for k, v in values.items()}


def _pairs(path):
    return dict(line.split("=", 1) for line in path.read_text().splitlines())


def _borrowing(script):
    """This environment and checkout stand in for those that the step would fetch."""
    folder = Path(sys.executable).parent
    programs = (f"printf '#!/bin/sh\\nexec {folder}/{one} \"$@\"' > venv/bin/{one}" for one in ("python", "cronograph"))
    lines = [f"ln -s {CHECKOUT} source", "mkdir -p venv/bin", *programs, "chmod +x venv/bin/*"]
    return script.partition("git init")[0] + "\n".join(lines)


@pytest.fixture
def site(project):
    """With a daily schedule whose slot was a few minutes ago."""
    slot = datetime.now(UTC) - timedelta(minutes=5)
    project.write("cronograph.yaml", {"timezone": "UTC"})
    project.workflow("{nodes: {q: {type: input}, out: {type: output}}, edges: [q -> out]}")
    schedule = {"workflow": "w", "cron": f"{slot.minute} {slot.hour} * * *", "inputs": {"text": "Private words"}}
    project.write("schedules/s.yaml", schedule | {"deliver": [{"webhook": "${HOOK_URL}"}]})
    with serve({"*": ""}) as site:
        yield site


def hosted(project, site, init=INIT, **secrets):
    project.cli(init)
    project.commit()
    return Actions(project, HOOK_URL=f"{site.url}/secret-path", **secrets)


@pytest.mark.long
def test_two_jobs_send_once_and_lost_state_stops_the_next(project, site):
    actions = hosted(project, site)
    for _ in range(2):
        job = actions.job()
        assert (job.failed, site.paths) == ([], ["/secret-path"]), job.log
        assert "secret-path" not in job.log
        assert "Private words" not in job.log
    for sealed in actions.cache.values():
        assert b"SQLite" not in sealed
        with pytest.raises(zlib.error):
            zlib.decompress(sealed[12:])

    actions.cache["cronograph-run:9:1:ended"] = actions.cache["cronograph-run:1:1:ended"]
    assert "or was altered" in actions.job().annotations[0]
    actions.cache.clear()
    job = actions.job()
    assert (job.failed, actions.cache, len(site.paths)) == (["open"], {}, 1)
    assert job.annotations[0].startswith("::error::No saved state was found.")
    job = actions.job(accept_loss="true")
    assert (job.failed, len(site.paths), job.annotations[0][:11]) == ([], 2, "::warning::")


@pytest.mark.long
def test_a_job_that_cannot_save_fails_and_so_does_the_next(project, site):
    actions = hosted(project, site)
    job = actions.job(unsaved=":ended")
    assert (job.failed, len(site.paths)) == (["saved"], 1), job.log
    assert "never saved what it did" in actions.job().annotations[0]
    job = actions.job(accept_loss="true", unsaved=":begun")
    assert (job.failed, len(site.paths)) == (["marked"], 1)


@pytest.mark.long
def test_a_job_that_fails_saves_its_state_and_a_later_one_approves_the_run(project, site):
    project.workflow("""
        nodes: {q: {type: input}, gate: {type: approval}, out: {type: output}, held: {type: output, deliver: false}}
        edges: [q -> gate, gate.approved -> out, gate.rejected -> held]
    """)
    project.edit("cronograph.yaml", "UTC", "UTC\nalert: [{webhook: '${NEVER_SET}'}]")
    actions = hosted(project, site)
    job = actions.job()
    assert (job.failed, job.outcomes["saved"], site.paths) == (["run"], "success", []), job.log
    actions.secrets["NEVER_SET"] = f"{site.url}/alert"
    job = actions.job(approve=re.search(r'"waiting": \["(\w+)"', job.log)[1])
    assert (job.failed, sorted(site.paths)) == ([], ["/alert", "/secret-path"]), job.log
    assert "Private words" not in job.log


@pytest.mark.long
def test_a_daemon_that_is_killed_has_its_log_saved_and_its_run_finished_by_the_next_job(project, site, tmp_path):
    nodes = {"q": {"type": "input"}, "p": {"type": "python", "call": "die.py:die"}, "o": {"type": "output"}}
    project.workflow({"nodes": nodes, "edges": ["q -> p -> o"]})
    code = f"""
        import os, pathlib, sqlite3
        def die(value):
            if not (mark := pathlib.Path({str(tmp_path / "died")!r})).exists():
                mark.touch()
                (ledger,) = mark.parent.glob("*/state/ledger.db")
                ((daemon,),) = sqlite3.connect(ledger).execute("SELECT process FROM workers")
                os.kill(int(daemon.rpartition(":")[2]), 9)
            return value
    """
    project.write("workflows/die.py", code)
    actions = hosted(project, site)
    assert actions.job().failed == ["run"]
    job = actions.job()
    assert (job.failed, len(site.paths)) == ([], 1), job.log
    assert '"run.resumed"' in job.log


@pytest.mark.long
def test_on_postgresql_nothing_is_cached_and_an_empty_database_is_a_loss(project, site, postgres_url):
    actions = hosted(project, site, CRONOGRAPH_DATABASE_URL=postgres_url, CRONOGRAPH_STATE_KEY="")
    actions.number = 5
    assert "holds no ledger" in actions.job().annotations[0]
    for inputs in ({"accept_loss": "true"}, {}):
        job = actions.job(**inputs)
        assert (job.failed, actions.cache, len(site.paths)) == ([], {}, 1), job.log


@pytest.mark.long
def test_with_no_key_nothing_runs(project, site):
    job = hosted(project, site, CRONOGRAPH_STATE_KEY="").job()
    assert (job.failed, site.paths) == (["open"], [])
    assert "gh secret set CRONOGRAPH_STATE_KEY" in job.annotations[0]


@pytest.mark.slow
def test_the_job_fetches_and_installs_cronograph(project, site, tmp_path):
    publish_checkout(tmp_path / "public" / "cronograph")
    needs_a_package(project, tmp_path)
    with serve_github(tmp_path) as github:
        init = f"init --host github --source {github.url}/public/cronograph@HEAD"
        job = hosted(project, site, init).job(install=True)
    assert (job.failed, len(site.paths)) == ([], 1), job.log


def test_secrets_are_passed_by_name_and_a_second_init_names_what_the_file_lacks(project, site):
    project.cli("init")
    project.cli(INIT)
    before = (project.root / FILE).read_text()
    assert "HOOK_URL: ${{ secrets.HOOK_URL }}" in before
    assert not any("${{" in step.get("run", "") for step in yaml.safe_load(before)["jobs"]["run"]["steps"])
    assert "also need" not in project.cli(INIT)
    agent = {"type": "agent", "model": "anthropic:claude-haiku-4-5", "instructions": "Look.", "tools": ["web"]}
    nodes = {"q": {"type": "input"}, "a": agent, "o": {"type": "output"}}
    tools = {"web": {"type": "web_search", "backends": ["brave"]}}
    project.workflow({"tools": tools, "nodes": nodes, "edges": ["q -> a -> o"]}, "ask")
    project.write("schedules/t.yaml", {"workflow": "ask", "every": "1m", "catch_up": "0s", "deliver": [{"file": "a"}]})
    said = project.cli(INIT)
    assert (project.root / FILE).read_text() == before
    for words in ('"7,22,37,52 * * * *"', "secrets.ANTHROPIC_API_KEY", "secrets.BRAVE_API_KEY", "file: t.", "2h: t."):
        assert words in said


@pytest.mark.parametrize(
    ("timings", "lines"),
    [
        ([Cron(("0 8 * * mon-fri",), ZoneInfo("Europe/Oslo"))], ["7 6,7,8 * * *"]),
        ([Cron(("55 18 * * *",), ZoneInfo("America/Chicago"))], ["7 0,1,2 * * *"]),
        ([Cron(("0 8 29 2 *",), ZoneInfo("Asia/Kolkata")), Every(86400)], ["7 0,1 * * *", "37 2,3 * * *"]),
        ([Every(1)], ["7,22,37,52 * * * *"]),
        ([], ["7 6 * * *"]),
    ],
)
def test_the_cron_covers_summer_and_winter_with_a_spare_start(timings, lines):
    assert cron_lines(timings, datetime(2027, 1, 4, tzinfo=UTC)) == lines
