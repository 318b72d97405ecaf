import pytest

from runner.language.repo import Repo
from runner.lint.linter import Linter
from runner.lint.selection import select
from tests.lint.samples import lines, mounting, one_agent, wired, write

FILES = {
    "cronograph.yaml": "timezone: UTC",
    "skills/tone.md": "Softly.",
    "skills/loud.md": "Loudly.",
    "child": one_agent(skills=["../skills/tone.md"]),
    "parent": mounting(),
    "top": mounting("parent", overrides={"workflow": {"overrides": {"agent": {"skills": ["../skills/loud.md"]}}}}),
    "workflows/top.tests.yaml": "- {name: a, replies: {workflow/workflow/agent: a}, expect: {answer: a}}",
    "reader": wired("fetch -> python -> output", python={"call": "../lib/a.py:f"}, fetch={"sources": [
        {"files": "../notes/**/*.md"}, {"git": ".."}]}),
    "lib/a.py": "def f(value): ...",
    "notes/a.md": "A note.",
    "schedules/daily.yaml": lines(workflow="parent", cron="@daily"),
}  # fmt: skip


@pytest.fixture(autouse=True)
def repo(project):
    write(project, FILES)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("skills/tone.md", "child parent top daily"),
        ("skills", "child parent top daily"),
        ("skills/loud.md", "top"),
        ("workflows/parent.yaml", "parent top daily"),
        ("workflows/top.tests.yaml", "top"),
        ("schedules/daily.yaml", "daily"),
        ("lib/imported.py", "reader"),
        ("imported_from_the_root.py", "reader"),
        ("package/at/the/root.py", "reader"),
        ("notes/2027/b.md", "reader"),
        ("notes/b.txt", ""),
        ("README.md", ""),
        ("cronograph.yaml", "child parent reader top daily"),
        ("", "child parent reader top daily"),
    ],
)
def test_a_path_selects_what_depends_on_it(project, path, expected):
    workflows, schedules = select(Linter(Repo(project.root)), [project.root / path])
    assert [*sorted(workflows), *schedules] == expected.split()


def told(project, path, code=1):
    return [(one["path"], one["rule"]) for one in project.cli("lint --json", path, code=code)]


@pytest.mark.parametrize(
    ("deleted", "expected"),
    [
        ("skills/tone.md", [("workflows/child.yaml", "missing-file")]),
        ("skills/loud.md", [("workflows/top.yaml", "missing-file")]),
        (
            "workflows/parent.yaml",
            [("schedules/daily.yaml", "unknown-workflow"), ("workflows/top.yaml", "unknown-workflow")],
        ),
        ("cronograph.yaml", [("schedules/daily.yaml", "timezone")]),
    ],
)
def test_a_deleted_file_breaks_untouched_ones(project, deleted, expected):
    if deleted != "cronograph.yaml":  # on which all depend
        project.workflow("nodes: [", "unrelated")
    (project.root / deleted).unlink()
    assert told(project, deleted) == expected


def test_a_renamed_node_breaks_what_names_it_from_outside(project):
    project.workflow(mounting("parent"), "top")
    project.workflow(wired("input -> agent2 -> output"), "child")
    assert told(project, "workflows/child.yaml") == [("workflows/top.tests.yaml", "unknown-node")]


def test_a_named_file_in_the_wrong_place_is_reported(project):
    project.write("schedules/old/s.yaml", "workflow: child")
    assert told(project, "schedules", code=0) == [("schedules/old/s.yaml", "unused")]
    assert told(project, "workflows", code=0) == []


def test_paths_count_from_the_current_folder(project, monkeypatch):
    (project.root / "skills/tone.md").unlink()
    monkeypatch.chdir(project.root / "workflows")
    assert told(project, "child.yaml") == [("workflows/child.yaml", "missing-file")]


def test_a_path_that_means_nothing_is_refused(project):
    project.cli("lint workflows/chlid.yaml", code=2)
    assert project.said() == "Error: There is no workflows/chlid.yaml, and nothing refers to it.\n"
    project.cli("lint", str(project.root.parent), code=2)
    assert "is not in the repo" in project.said()


def test_a_deleted_file_that_git_knew_is_no_mistake(project):
    project.write("README.md", "Hello.")
    project.commit()
    (project.root / "README.md").unlink()
    assert told(project, "README.md", code=0) == []
