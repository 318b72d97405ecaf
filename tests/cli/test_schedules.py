from zoneinfo import ZoneInfo

import pytest

from runner.core.times import now, parse_time


@pytest.fixture
def schedule(project):
    project.workflow("{nodes: {q: {type: input}, out: {type: output}}, edges: [q -> out]}")
    project.write("cronograph.yaml", "timezone: Asia/Kathmandu")

    def write(name="s", text="Good morning.", **fields):
        given = {"workflow": "w", "cron": "0 7 * * mon", "inputs": {"text": text}, **fields}
        project.write(f"schedules/{name}.yaml", given)

    return write


def delivered(project):
    files = [file for file in project.root.parent.rglob("*.md") if file.is_file()]
    return {str(file.relative_to(project.root.parent)): file.read_text() for file in files}


def test_next_is_strictly_after_and_in_the_settings_zone(project, schedule):
    schedule()
    line = "schedules next s --count 2 --after 2028-06-05T07:00+05:45"
    assert project.cli(line, "--json") == ["2028-06-12T01:15:00Z", "2028-06-19T01:15:00Z"]
    assert project.cli(line).splitlines() == [
        "At 07:00 on Monday (Asia/Kathmandu)",
        "  Mon 2028-06-12 07:00:00 +0545  (2028-06-12T01:15:00Z)",
        "  Mon 2028-06-19 07:00:00 +0545  (2028-06-19T01:15:00Z)",
    ]


@pytest.mark.parametrize("after", ["tomorrow", "9999-12-31"])
def test_next_refuses_a_wrong_time(project, schedule, after):
    schedule()
    project.cli("schedules next s --after", after, code=2)
    assert f"{after!r} is not" in project.said()


def test_list_shows_what_is_next_and_what_was_last(project, schedule):
    schedule(budget={"month": 2})
    schedule("off", enabled=False)
    run = project.cli("schedules trigger s --json")
    off, on = project.cli("schedules list --json")
    assert (off["name"], off["next"], off["last"]) == ("off", None, None)
    assert (on["last"]["id"], on["month_budget_usd"], parse_time(on["next"]) > now()) == (run["id"], 2, True)
    _, off, on = project.cli("schedules list").splitlines()
    assert off.split()[-3:] == ["disabled", "-", "$0.00"]
    assert on.split()[-5:] == ["07:00", "succeeded", "$0.00", "of", "$2.00"]


def test_trigger_delivers_and_run_does_not(project, schedule):
    schedule(deliver=[{"file": "{{ run.schedule }}/{{ run.date }}.md"}])
    project.run("Not sent.")
    assert project.cli("schedules trigger s") == "Good morning.\n"
    said, record = project.last.stderr, project.runs()[0]
    path = f"state/out/s/{parse_time(record['started']).astimezone(ZoneInfo('Asia/Kathmandu')):%Y-%m-%d}.md"
    assert delivered(project) == {path: "Good morning.\n"}
    assert f"Saved to {project.root.parent / path}\n" in said
    assert [(sent["target"], sent["status"], sent["attempts"]) for sent in record["deliveries"]] == [
        ("file-1", "sent", 1)
    ]


def test_a_degraded_answer_carries_its_warnings_to_the_targets_that_want_it(project, schedule):
    project.workflow("""
        nodes: {q: {type: input}, a: {type: agent, on_error: skip}, out: {type: output}, more: {type: output}}
        edges: [q -> out, q -> a -> more]
    """)
    schedule(deliver=[{"file": "a.md"}, {"file": "b.md", "when": ["succeeded"]}, {"file": "c.md", "output": "more"}])
    project.cli("schedules trigger s", *project.script({"a": [{"error": 400}]}))
    warning = "- a: Skipped: local answered HTTP 400: a scripted error."
    assert delivered(project) == {"state/out/a.md": f"Good morning.\n\n---\n\n**Warnings**\n\n{warning}\n"}


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("{{ value }}.md", "../left"),
        ("{{ value }}.md", "TMP/left"),
        ("{{ value }}.md", "link/left"),
        ("briefs/{{ value }}.md", "../left"),
        ("briefs/{{ value }}", ""),
        ("TMP/mine/{{ value }}.md", "../left"),
    ],
)
def test_a_value_cannot_lead_a_file_out_of_its_folder(project, schedule, tmp_path, written, text):
    (project.home / "out").mkdir(parents=True)
    (project.home / "out" / "link").symlink_to(project.root)
    schedule(text=text.replace("TMP", str(tmp_path)), deliver=[{"file": written.replace("TMP", str(tmp_path))}])
    (delivery,) = project.cli("schedules trigger s --json", code=1)["deliveries"]
    assert (delivery["status"], "does not name a file inside" in delivery["detail"]) == ("failed", True)
    assert delivered(project) == {}


def test_a_file_that_cannot_be_written_stays_pending(project, schedule, tmp_path):
    (tmp_path / "taken").write_text("A file is in the way.")
    schedule(deliver=[{"file": f"{tmp_path}/taken/a.md"}, {"file": f"{tmp_path}/free/a.md"}])
    project.cli("schedules trigger s")
    assert "Not delivered to file-1: Cannot write" in project.said()
    assert [delivery["status"] for delivery in project.runs()[0]["deliveries"]] == ["pending", "sent"]
    assert delivered(project) == {"free/a.md": "Good morning.\n"}
