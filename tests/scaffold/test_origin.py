import json
from importlib import metadata

import pytest

from runner.core.errors import Refused
from runner.scaffold.origin import Origin, installed_origin, named_origin
from tests.support.github import git, serve_github
from tests.support.web import refusing_url

SHA = "1a2b3c4d" * 5


@pytest.fixture
def installed_from(tmp_path, monkeypatch):
    """Writes the record that an installer leaves."""
    folder = tmp_path / "cronograph-1.dist-info"
    folder.mkdir()
    monkeypatch.setattr(metadata, "distribution", lambda name: metadata.Distribution.at(folder))
    return lambda **record: (folder / "direct_url.json").write_text(json.dumps(record))


@pytest.mark.parametrize(
    ("source", "url", "rev", "github"),
    [
        ("https://github.com/o/n@v1.0", "https://github.com/o/n", "v1.0", "o/n"),
        ("git+https://me:hunter2@github.com/o/n.git@rel/1", "https://github.com/o/n.git", "rel/1", "o/n"),
        ("https://me:hun@ter2@github.com/o/n/", "https://github.com/o/n/", SHA, "o/n"),
        ("https://hunter2@git.example.com/a/b/n?token=hunter2", "https://git.example.com/a/b/n", SHA, None),
        ("git+https://github.com/o/n@v2#egg=cronograph", "https://github.com/o/n", "v2", "o/n"),
        ("git@github.com:o/n.git", "git@github.com:o/n.git", SHA, "o/n"),
        ("git@github.com:o/n.git@v2", "git@github.com:o/n.git", "v2", "o/n"),
        ("ssh://git:hunter2@github.com/o/n", "ssh://git@github.com/o/n", SHA, "o/n"),
        ("https://github.com.example.com/o/n", "https://github.com.example.com/o/n", SHA, None),
    ],
)
def test_a_named_source_loses_its_credentials(installed_from, source, url, rev, github):
    installed_from(url="https://git.example.com/cronograph", vcs_info={"vcs": "git", "commit_id": SHA})
    origin = named_origin(source)
    assert (origin, origin.github) == (Origin(url, rev), github)


@pytest.mark.parametrize(
    "source", ["", "o/n", "https://me:hunter2@", "https://me:hun/ter2@host/o/n", "--upload-pack=x"]
)
def test_what_is_no_source_is_refused_without_being_repeated(source):
    with pytest.raises(Refused, match="neither a git URL nor a folder") as refusal:
        named_origin(source)
    assert "ter2" not in str(refusal.value)


def test_with_no_commit_known_the_source_is_asked(installed_from, project, tmp_path):
    head = project.commit()
    project.git("clone", "-q", ".", str(tmp_path / "public" / "c"))
    assert named_origin(str(project.root)) == named_origin(project.root.as_uri()) == Origin(str(project.root), head)
    with serve_github(tmp_path) as github:
        assert named_origin(f"{github.url}/public/c") == Origin(f"{github.url}/public/c", head)
    with refusing_url() as url, pytest.raises(Refused, match="--source URL@COMMIT"):
        named_origin(f"{url}/c")


def test_an_install_from_git_is_pinned_to_its_commit(installed_from):
    installed_from(url="https://${TOKEN}@github.com/o/n", vcs_info={"vcs": "git", "commit_id": SHA})
    assert installed_origin() == Origin("https://github.com/o/n", SHA)


def test_a_wheel_has_no_origin(installed_from):
    assert installed_origin() is None
    installed_from(url="https://files.example.com/cronograph.whl", archive_info={})
    assert installed_origin() is None


def test_a_clone_gives_its_origin_and_the_last_commit_that_was_pushed(installed_from, project, tmp_path):
    project.write("inner/pyproject.toml", "")
    older, pushed, clone = project.commit(), project.commit(), tmp_path / "my clone"
    project.git("clone", "-q", ".", str(clone))
    git(clone, "commit", "--allow-empty", "-m", "Not pushed")
    installed_from(url=clone.as_uri(), dir_info={"editable": True})
    assert installed_origin() is None  # its origin is a folder on this machine
    git(clone, "remote", "set-url", "origin", "https://me:hunter2@github.com/o/n")
    assert installed_origin() == Origin("https://github.com/o/n", pushed)
    installed_from(url=clone.as_uri(), vcs_info={"vcs": "git", "commit_id": older})
    assert installed_origin() == Origin("https://github.com/o/n", older)
    for folder in (clone / "inner", tmp_path / "deleted", project.root):
        installed_from(url=folder.as_uri(), dir_info={})
        assert installed_origin() is None
