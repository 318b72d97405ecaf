import os
import urllib.request

import pytest

import runner
from runner.core.times import now
from runner.language.repo import Repo
from tests.support.project import until

FILE = "schedules/s.yaml"
SETTINGS = """
    models: {default: "openai:gpt-4o", small: "openai:gpt-4o-mini"}
    policy: {hosts: [example.com]}
    environments:
      production:
      staging: {models: {default: small}, policy: {budget: {month: 50}}}
"""
SCHEDULE = """
    workflow: w
    every: 1d
    deliver: [{file: live.md}]
    environments:
      staging: {deliver: [{file: staged.md}], inputs: {text: Staged}}
"""
ECHO = "{nodes: {q: {type: input}, out: {type: output}}, edges: [q -> out]}"
AGENT = "{nodes: {q: {type: input}, a: {type: agent}, out: {type: output}}, edges: [q -> a -> out]}"
GATED = """
    nodes: {q: {type: input}, gate: {type: approval}, out: {type: output}, held: {type: output}}
    edges: [q -> gate, gate.approved -> out, gate.rejected -> held]
"""


@pytest.fixture
def project(project):
    project.write("cronograph.yaml", SETTINGS)
    project.workflow(ECHO)
    project.write(FILE, SCHEDULE)
    project.edit(FILE, "every: 1d\n", "every: 1d\ninputs: {text: Live}\n")
    return project


def delivered(project):
    return sorted(path.name for path in (project.home / "out").glob("*"))


def test_settings_merge_by_alias_and_by_rule(project):
    settings = Repo(project.root, "staging").settings
    assert str(settings.model(None)) == "openai:gpt-4o-mini"
    assert (settings.policy.hosts, settings.policy.budget.month) == (("example.com",), 50)


def test_the_environment_comes_after_an_entry(project):
    project.edit(FILE, "every: 1d\n", "every: 1d\nfor_each: {a: {deliver: [], inputs: {text: A}}}\n")
    staged = Repo(project.root, "staging").schedule("s.a")
    assert (staged.inputs, staged.data["deliver"]) == ({"text": "Staged"}, [{"file": "staged.md"}])


@pytest.mark.parametrize("line", ["--env staging schedules trigger s", "schedules trigger s --env staging", ".env"])
def test_ways_to_choose(project, line):
    project.write(".env", "CRONOGRAPH_ENV=staging\n" if line == ".env" else "CRONOGRAPH_ENV=production\n")
    project.cli("schedules trigger s" if line == ".env" else line)
    assert delivered(project) == ["staged.md"]


@pytest.mark.parametrize("line", ["lint", "run w hi", "runs list", "schedules next s", "test", "doctor", "cost"])
def test_an_unknown_environment_is_refused(project, line):
    project.cli(line, "--env", "stagign", code=2)
    assert "Did you mean 'staging'?" in project.said()
    assert "CRONOGRAPH_ENV" not in os.environ


@pytest.mark.usefixtures("either_database")
def test_a_ledger_belongs_to_one_environment(project):
    project.cli("runs list --env production")
    project.cli("schedules trigger s --env staging")
    for line in ("schedules trigger s --env production", "schedules trigger s", "run w hi", "cost --env production"):
        project.cli(line, code=2)
        assert "belongs to the environment 'staging'" in project.said()
    assert len(project.runs()) == 1
    assert "The environment is staging." in project.cli("schedules list")
    project.cli("adopt production", code=2)
    project.cli("adopt production --from staging")
    project.cli("schedules trigger s --env production")


@pytest.mark.usefixtures("either_database")
def test_a_used_ledger_must_be_adopted_and_its_waiting_run_keeps_its_fields(project):
    project.workflow(GATED)
    waiting = project.cli("schedules trigger s --json", code=3)
    project.cli("schedules trigger s --env staging", code=2)
    assert "cronograph adopt staging" in project.said()
    project.cli("adopt stagign", code=2)
    project.cli("adopt staging")
    project.cli("approve", waiting["id"])
    assert delivered(project) == ["live.md"]


def test_a_pinned_entry_resumes_in_its_environment(project):
    project.workflow(GATED)
    project.edit(FILE, "every: 1d\n", "every: 1d\nfor_each: {a: }\n")
    waiting = project.cli("schedules trigger s.a --env staging --json", code=3)
    (project.root / FILE).unlink()
    project.cli("approve", waiting["id"])
    assert delivered(project) == ["staged.md"]


def test_the_python_api_and_tests_get_the_environment(project, monkeypatch):
    project.workflow(AGENT.replace("type: agent", "type: agent, model: only"), "other")
    case = {"name": "a", "inputs": {"text": "x"}, "replies": {"a": "y"}, "expect": {"answer": "y"}}
    project.write("workflows/other.tests.yaml", {"cases": [case]})
    project.edit("cronograph.yaml", "default: small", "default: small, only: small")
    project.cli("test other --env staging")
    with pytest.raises(runner.CronographError, match="no model alias 'only'"):
        runner.load_workflow(project.root / "workflows/other.yaml")
    monkeypatch.setenv("CRONOGRAPH_ENV", "staging")
    runner.load_workflow(project.root / "workflows/other.yaml")
    assert runner.load_workflow(project.root / "workflows/w.yaml").ask("Hi") == "Hi"
    project.cli("run w hi --env production", code=2)


@pytest.mark.parametrize(
    ("path", "old", "new", "found"),
    [
        (FILE, "inputs: {text: Staged}", "cron: soon, timezone: UTC", (FILE, 6, "cron")),
        (FILE, "  staging:", "  stagign:", (FILE, 6, "unknown-environment")),
        (FILE, "every: 1d", "every: 1d\ntimezone: Oslo", (FILE, 3, "timezone")),
        ("cronograph.yaml", "default: small", "default: tiny", ("cronograph.yaml", 5, "unknown-model")),
        ("cronograph.yaml", "budget: {month: 50}", "models: [local]", ("cronograph.yaml", 5, "budget")),
        ("cronograph.yaml", "production:", "production: {timezone: UTC}", ("cronograph.yaml", 4, "schema")),
    ],
)
def test_lint_checks_every_environment(project, path, old, new, found):
    project.edit(path, old, new)
    assert project.findings() == [found]


def test_a_mistake_in_staging_does_not_stop_production(project):
    project.edit(FILE, "inputs: {text: Staged}", "workflow: gone")
    assert "In staging: There is no workflow 'gone'." in project.cli("lint", code=1)
    project.cli("schedules trigger s --env production")


@pytest.mark.parametrize(
    ("environments", "warns"),
    [
        ({}, True),
        ({"staging": {"every": "1h"}}, True),
        ({"staging": {"deliver": []}}, False),
        ({"staging": {"enabled": False}}, False),
        ({"production": {"deliver": [{"notify": "${OTHER}"}]}}, False),
    ],
)
def test_lint_warns_when_staging_sends_to_production(project, environments, warns):
    fields = {"deliver": [{"notify": "${SLACK}"}], "workflow": "w", "every": "1d", "inputs": {"text": "x"}}
    project.write(FILE, fields | {"environments": environments})
    assert project.findings() == [(FILE, 1, "shared-target")] * warns


def test_plan_prices_each_and_hides_the_credentials_of_each(project):
    project.workflow(AGENT)
    project.commit()
    project.edit(
        FILE, "{deliver: [{file: staged.md}]", "{every: 12h, deliver: [{notify: 'slack://aaaa/bbbb/cccccccc'}]"
    )
    plan = project.cli("plan --base main --json")
    staging, production = plan["environments"]["staging"], plan["environments"]["production"]
    assert staging["max_month_usd"] == pytest.approx(2 * staging["before"]["max_month_usd"])
    assert staging["max_month_usd"] < production["max_month_usd"] == plan["max_month_usd"]
    for form in ("text", "markdown"):
        shown = project.cli("plan --base main --format", form)
        assert "New delivery target" in shown
        assert "cccccccc" not in shown
    assert project.cli("plan --base main --env staging --json")["max_month_usd"] == staging["max_month_usd"]


def test_plan_hides_a_credential_under_a_misspelt_environment(project):
    project.commit()
    project.edit(
        FILE, "staging: {deliver: [{file: staged.md}]", "stagign: {deliver: [{notify: 'slack://aa/bb/cccccc'}]"
    )
    shown = project.cli("plan --base main")
    assert "environments.stagign" in shown
    assert "cccccc" not in shown


@pytest.mark.long
def test_the_daemon_runs_a_family_in_its_environment(project):
    entries = "for_each: {a: , b: {except: [{calendar: ../off.ics}]}}"
    project.edit(FILE, "every: 1d\n", f"every: 1d\n{entries}\n")
    project.edit(FILE, "staging: {", "staging: {every: 1s, ")
    event = f"BEGIN:VEVENT\nUID:1\nDTSTART;VALUE=DATE:{now():%Y%m%d}\nDURATION:P2D\nEND:VEVENT"
    project.write("off.ics", f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")
    # Its test passes only in staging, so the commit is applied only if its checks get the environment.
    project.workflow(AGENT.replace("type: agent", "type: agent, model: only"), "other")
    case = {"name": "a", "inputs": {"text": "x"}, "replies": {"a": "y"}, "expect": {"answer": "y"}}
    project.write("workflows/other.tests.yaml", {"cases": [case]})
    project.edit("cronograph.yaml", "default: small", "default: small, only: small")
    project.commit()
    assert project.start("daemon --env stagign").wait() != 0
    daemon = project.start("daemon --env staging --listen 0")
    url = until(lambda: daemon.events("daemon.started"))[0]["url"]
    until(lambda: project.runs("succeeded"))
    headers = {"Authorization": f"Bearer {(project.home / 'token').read_text().strip()}"}

    def page(path):
        with urllib.request.urlopen(urllib.request.Request(url + path, headers=headers)) as reply:
            return reply.read().decode()

    for path in ("/", "/cost", "/schedules/s.a", "/schedules/s.b"):
        assert ">staging</span>" in page(path)
    assert "Staged" in page("/schedules/s.a/feed.atom")
    daemon.terminate()
    assert daemon.wait() == 0
    assert {run["schedule"] for run in project.runs()} == {"s.a"}
    other = project.start("daemon")
    assert other.wait() == 2
    assert "belongs to the environment 'staging'" in other.log()
