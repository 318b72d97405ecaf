import json

import pytest
from jsonschema import Draft202012Validator

from runner.kinds.registry import Registry
from runner.language.repo import Repo
from runner.language.schemas import schema_text

FILE = "schedules/digest.yaml"
WORKFLOW = """
    model: openai:gpt-4o-mini
    inputs: {topic: {type: string}, tone: {type: string, default: dry}}
    nodes:
      q: {type: input, text: "{{ inputs.topic }} {{ inputs.tone }}"}
      a: {type: agent}
      out: {type: output}
    edges: [q -> a -> out]
"""
DIGEST = """
    workflow: w
    cron: "0 8 * * *"
    timezone: Europe/Oslo
    inputs: {tone: brisk}
    labels: {kind: digest}
    deliver: [{file: "{{ run.schedule }}.md"}]
    for_each:
      api: {inputs: {topic: gateways}, labels: {team: api}}
      data: {inputs: {topic: tables, tone: calm}, every: 1h, deliver: []}
"""


@pytest.fixture
def project(project):
    project.workflow(WORKFLOW)
    project.write(FILE, DIGEST)
    return project


def many(project, count, **shared):
    entries = {f"t{n}": {"inputs": {"topic": f"t{n}"}} for n in range(count)}
    project.write(FILE, {"workflow": "w", "cron": "0 8 * * *", "timezone": "UTC"} | shared | {"for_each": entries})


def test_an_entry_replaces_fields_and_merges_inputs_and_labels(project):
    repo = Repo(project.root)
    api, data = map(repo.schedule, repo.members("digest"))
    assert (api.name, api.inputs, api.labels) == (
        "digest.api",
        {"tone": "brisk", "topic": "gateways"},
        {"kind": "digest", "team": "api"},
    )
    assert (data.inputs["tone"], data.cron, data.every, data.deliver) == ("calm", None, 3600, ())
    assert project.findings() == []


def test_each_has_its_own_record_delivery_and_pause(project):
    record = project.cli("schedules trigger digest.api --json", *project.script({"a": "News."}))
    assert record["schedule"] == "digest.api"
    assert "News." in (project.home / "out/digest.api.md").read_text()
    project.cli("schedules pause digest.data")
    listed = project.cli("schedules list --json")
    assert [(one["name"], one["paused"], bool(one["last"])) for one in listed] == [
        ("digest.api", False, True),
        ("digest.data", True, False),
    ]
    project.cli("schedules trigger digest", code=2)
    assert "digest.api, digest.data" in project.said()


@pytest.mark.parametrize(
    ("old", "new", "line", "rule"),
    [
        ("every: 1h", "evry: 1h", 9, "schema"),
        ("every: 1h", "timezone: Mars/Olympus", 9, "timezone"),
        ("every: 1h", 'every: 1h, cron: "@daily"', 9, "schema"),
        ("{topic: gateways}", "{}", 8, "inputs"),
        ("{topic: gateways}", "{topic: 5}", 8, "inputs"),
        ("tone: brisk", "tone: 5", 4, "inputs"),
        ("0 8 * * *", "0 25 * * *", 2, "cron"),
        ('cron: "0 8 * * *"', "jitter: 1s", 8, "schema"),
        ("  api:", "  a.pi:", 8, "schema"),
        ("  data:", "  api:", 9, "duplicate-key"),
        ("deliver: []", "for_each: {}", 9, "schema"),
    ],
)
def test_a_finding_is_where_the_mistake_is(project, old, new, line, rule):
    project.edit(FILE, old, new)
    assert project.findings() == [(FILE, line, rule)]


@pytest.mark.parametrize(
    "shared",
    [{"cron": "soon"}, {"timezone": "Oslo"}, {"workflow": "x"}, {"jitter": 5}, {"on": {"after": "nothing"}}],
)
def test_a_shared_mistake_is_one_finding(project, shared):
    many(project, 100, **shared)
    ((_, line, _),) = project.findings()
    assert line <= 5


def test_a_shared_mistake_that_one_entry_mends_is_still_one_finding(project):
    many(project, 100)
    project.edit(FILE, "timezone: UTC\n", "")
    project.edit(FILE, "  t7:\n", "  t7:\n    timezone: UTC\n")
    assert project.findings() == [(FILE, 2, "timezone")]


@pytest.mark.parametrize("entries", [{}, [], "api", None, {"api": 5}])
def test_for_each_must_name_entries(project, entries):
    project.write(FILE, {"workflow": "w", "every": "1d", "for_each": entries})
    assert [rule for _, _, rule in project.findings()] == ["schema"]
    project.cli("schedules next digest.api", code=1 if entries == {"api": 5} else 2)
    assert FILE in project.said()


def test_too_many_entries_are_refused(project):
    project.write(FILE, "for_each:\n" + "".join(f"  t{n}:\n" for n in range(5001)))
    assert project.findings() == [(FILE, 1, "limit")]


def test_entries_may_give_all_that_is_required(project):
    data = {"for_each": {"a": {"workflow": "w", "every": "1d", "inputs": {"topic": "x"}}}}
    project.write(FILE, data)
    assert project.findings() == []
    editor = Draft202012Validator(json.loads(schema_text("schedule", Registry())))
    assert (editor.is_valid(data), editor.is_valid({"every": "1d"})) == (True, False)


def test_a_credential_that_every_entry_replaces_is_found_and_hidden(project):
    project.commit()
    project.edit(FILE, '{file: "{{ run.schedule }}.md"}', "{notify: 'slack://aaaa/bbbb/cccccccc'}")
    project.edit(FILE, "labels: {team: api}", "deliver: []")
    assert project.findings() == [(FILE, 6, "secret")]
    assert "cccccccc" not in project.cli("plan --base main")


def test_a_file_with_a_dot_works_beside_a_family_or_clashes(project):
    plain = {"workflow": "w", "every": "1d", "inputs": {"topic": "x"}}
    project.write("schedules/digest.old.yaml", plain)
    project.write("schedules/sum.yaml", {"workflow": "w", "on": {"after": "digest"}, "inputs": {"topic": "x"}})
    assert project.findings() == []
    assert Repo(project.root).members("digest") == ["digest.api", "digest.data"]
    project.write("schedules/digest.api.yaml", plain)
    assert project.findings() == [(FILE, 8, "duplicate-key")]
    project.cli("schedules next digest.api", code=1)


def test_lint_of_a_path_takes_every_entry(project):
    for path in (FILE, "workflows/w.yaml"):
        project.cli("lint", path)
        assert "2 schedules" in project.said()


def test_plan_shows_each_change_and_the_total(project):
    project.commit()
    project.edit(FILE, "gateways", "proxies")
    project.edit(FILE, "  data:", "  web:")
    plan = project.cli("plan --base main --json")
    assert {name: (one["change"], one["differences"][0]["name"]) for name, one in plan["schedules"].items()} == {
        "digest.api": ("changed", "inputs.topic"),
        "digest.data": ("removed", "for_each.data"),
        "digest.web": ("added", "for_each.web"),
    }
    total = sum(one["max_month_usd"] for one in plan["schedules"].values())
    assert plan["families"]["digest"]["max_month_usd"] == pytest.approx(total)
    assert "The family digest has 2 schedules: at most $" in project.cli("plan --base main")


def test_a_number_as_a_label_is_told_to_take_quotes(project):
    project.edit(FILE, "{team: api}", "{centre: 4711}")
    assert "Put it in quotes." in project.cli("lint", code=1)


def test_listing_the_runs_of_a_family_names_its_schedules(project):
    project.cli("runs list --schedule digest")
    assert "Name one of them: digest.api, digest.data." in project.said()
