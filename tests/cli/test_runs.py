import re

import pytest

PAID = {"text": "The ferry moves.", "usage": {"input_tokens": 1000, "output_tokens": 500}}


@pytest.fixture
def records(project):
    """Oldest first: one by hand, one that failed, and one of a schedule."""
    project.workflow("""
        model: anthropic:claude-haiku-4-5
        nodes: {q: {type: input}, a: {type: agent}, out: {type: output}}
        edges: [q -> a -> out]
    """)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1h"})
    project.commit()
    return [
        project.run("Hello", replies={"a": [PAID]}),
        project.run("Hello", replies={"a": [{"error": 400}]}, code=1),
        project.cli("schedules trigger s --json", *project.script({"a": [PAID]})),
    ]


def test_list_gives_whole_records_newest_first_and_filters_them(project, records):
    by_hand, failed, scheduled = records
    assert project.cli("runs list --json") == [scheduled, failed, by_hand]
    assert project.cli("runs list --json --limit 2") == [scheduled, failed]
    assert project.cli("runs list --json --schedule s") == [scheduled]
    assert project.cli("runs list --json --status failed") == [failed]


def test_list_is_a_table(project, records):
    heads, *rows = (re.split(" {2,}", line) for line in project.cli("runs list").splitlines())
    assert heads == ["ID", "WHEN (UTC)", "WORKFLOW", "SCHEDULE", "STATUS", "COMMIT", "TOOK", "TOKENS", "COST"]
    commit = records[0]["commit"][:7]
    assert [[row[0], *row[2:6], *row[7:]] for row in rows] == [
        [records[2]["id"], "w", "s", "succeeded", commit, "1,500", "$0.0035"],
        [records[1]["id"], "w", "-", "failed (model)", commit, "0", "$0.00"],
        [records[0]["id"], "w", "-", "succeeded", commit, "1,500", "$0.0035"],
    ]


def test_show_takes_the_start_of_an_id_and_exits_0_whatever_it_shows(project, records):
    good, failed, _ = records
    assert project.cli("runs show --json", failed["id"][:8]) == failed
    assert f"Error at a: {failed['error']['message']}" in project.cli("runs show", failed["id"])
    shown = project.cli("runs show", good["id"])
    assert f"Commit    {good['commit']}\n" in shown
    assert re.search(r"\na +anthropic:claude-haiku-4-5 +1,000 +0 +500 +[\d.]+ +\$0.0035\n", shown)
    assert shown.endswith("\nThe ferry moves.\n")


def test_an_empty_ledger_says_so(project):
    assert (project.cli("runs list"), project.last.stderr) == ("", "No runs yet.\n")
    project.cli("runs show abcdef", code=2)
    assert project.said() == "Error: There is no run 'abcdef'.\n`cronograph runs list` shows the ids.\n"
