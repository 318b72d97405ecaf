import re

import pytest

from runner.language.repo import Repo
from runner.scaffold.gallery import open_gallery
from tests.support.project import Project

NAMES = list(open_gallery().workflow_paths)
WORKFLOW = """
nodes:
  ask: {type: input}
  answer: {type: agent, model: quick, skills: [../common/tone.md]}
  done: {type: output}
edges: [ask -> answer -> done]
"""
ALIASES = {"quick": "cheap", "cheap": {"model": "openai:small", "price": {"input": 1, "output": 2}}}


@pytest.fixture
def gallery(tmp_path, monkeypatch):
    """A small one, whose workflow needs aliases and a skill outside its folder."""
    made = Project(tmp_path / "gallery")
    made.write("cronograph.yaml", {"models": {"default": "local", "spare": "local", **ALIASES}})
    made.write("workflows/greet/workflow.yaml", WORKFLOW)
    made.write("workflows/greet/__pycache__/old.pyc", b"")
    made.write("workflows/common/tone.md", "Be kind.")
    made.write("workflows/common/other.md", "Not needed.")
    monkeypatch.setattr("runner.cli.commands.examples.open_gallery", lambda: Repo(made.root))


def files(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}


def test_every_example_is_listed_with_what_it_does(project):
    listed = project.cli("examples list --json")
    assert [example["name"] for example in listed if example["description"]] == NAMES
    assert [line.split()[0] for line in project.cli("examples list").splitlines()] == ["NAME", *NAMES]
    assert "morning-brief" in NAMES


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.long
def test_a_copy_lints_and_passes_its_tests_in_a_new_repo(project, name):
    project.cli("init")
    project.cli("examples copy", name)
    project.cli("lint --strict")
    assert project.cli("test --json", name)["workflows"][0]["cases"]
    for path in project.root.glob("workflows/*/*.yaml"):
        for schema in re.findall(r"\$schema=(\S+)", path.read_text()):
            assert (path.parent / schema).is_file()


def test_a_copy_brings_mounts_of_mounts_and_may_be_repeated(project):
    project.cli("examples copy nested-mounts")
    assert list(Repo(project.root).workflow_paths) == ["chained-summarizer", "nested-mounts", "nested-mounts-mid"]
    before = files(project)
    assert "wrote" not in project.cli("examples copy nested-mounts")
    assert files(project) == before


@pytest.mark.parametrize("path", ["workflows/sql-qa.yml", "workflows/sql-qa/workflow.yaml"])
def test_a_workflow_of_the_same_name_stops_the_copy(project, path):
    mine = project.write(path, "mine")
    project.cli("examples copy sql-qa", code=2)
    assert f"{path} is there already" in project.said()
    assert files(project) == {mine: b"mine"}


def test_an_edited_mount_is_kept_and_named(project):
    project.cli("examples copy chained-summarizer")
    project.edit("workflows/chained-summarizer/workflow.yaml", "nodes:", "timeout: 9m\nnodes:")
    before = files(project)
    assert "will mount your own chained-summarizer" in project.cli("examples copy nested-mounts")
    assert before.items() < files(project).items()


@pytest.mark.parametrize(("name", "hint"), [("sql-q", "Did you mean 'sql-qa'?"), ("../runner", "examples list")])
def test_an_unknown_name_is_refused(project, name, hint):
    project.cli("examples copy", name, code=2)
    assert (hint in project.said(), files(project)) == (True, {})


def test_a_copy_takes_only_the_shared_files_and_aliases_that_it_names(project, gallery):
    project.cli("examples copy greet")
    copied = sorted(str(path.relative_to(project.root)) for path in files(project) if path.parent.name != "schemas")
    assert copied == ["cronograph.yaml", "workflows/common/tone.md", "workflows/greet/workflow.yaml"]
    assert Repo(project.root).settings.data == {"models": ALIASES}


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "timezone: UTC # ours",
        "models: {}\n",
        "models: {default: local} # ours\r\ntimezone: UTC\r\n",
        "models: # ours\r\n    # free\r\n    default:\r\n        model: local\r\n\r\n# zone\r\ntimezone: UTC\r\n",
    ],
)
def test_aliases_are_added_and_nothing_is_taken_away(project, gallery, text, codec):
    path = project.write("cronograph.yaml", text.encode(codec))
    before = Repo(project.root).settings.data
    assert "`quick`, `cheap`" in project.cli("examples copy greet")
    assert Repo(project.root).settings.data == before | {"models": before.get("models", {}) | ALIASES}
    rest = iter(path.read_bytes())
    assert all(byte in rest for byte in text.encode(codec))


def test_an_alias_of_the_repos_own_is_left_alone(project, gallery):
    path = project.write("cronograph.yaml", "models: {quick: local}")
    project.cli("examples copy greet")
    assert path.read_text() == "models: {quick: local}"


def test_settings_that_cannot_be_added_to_get_the_lines_to_add(project, gallery):
    path = project.write("cronograph.yaml", '{"models": {"default": "local"}}')
    project.cli("examples copy greet", code=2)
    assert "  quick: cheap\n" in project.said()
    assert files(project) == {path: b'{"models": {"default": "local"}}'}


def test_a_copy_that_the_policy_forbids_says_so(project, gallery):
    project.write("cronograph.yaml", "policy: {models: [local]}")
    project.cli("examples copy greet", code=1)
    assert "[budget]" in project.said()
