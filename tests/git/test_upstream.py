import os

import pytest

from runner.git.program import GitError
from runner.git.upstream import Upstream
from runner.security.secrets import redact
from tests.support.web import refusing_url


def mirror_of(project, ref, url=None):
    return Upstream(project.home / "mirror.git", "", ref, url or str(project.root))


def test_a_branch_moves_and_a_tag_and_a_commit_stay(project):
    first = project.commit()
    project.git("tag", "-a", "v1", "-m", "One")
    second = project.commit()
    expected = {first[:10]: first, "HEAD": second, "main": second, "v1": first, first: first}
    assert {ref: mirror_of(project, ref).head() for ref in expected} == expected
    project.git("reset", "-q", "--hard", first)
    project.write("other.txt", "Rewritten.")
    assert project.commit() == mirror_of(project, "main").head()


@pytest.mark.parametrize("ref", ["absent", "0123456789", "--all"])
def test_a_ref_that_is_not_there_is_named(project, ref):
    project.commit()
    mirror_of(project, "main").head()
    with pytest.raises(GitError, match=ref):
        mirror_of(project, ref).head()


def test_a_fetch_that_was_killed_does_not_block_the_next(project):
    project.commit()
    mirror_of(project, "main").head()
    (project.home / "mirror.git/refs/cronograph/tip.lock").touch()
    assert project.commit() == mirror_of(project, "main").head()


def test_a_password_in_the_url_is_neither_stored_nor_shown(project):
    with refusing_url() as url, pytest.raises(GitError) as raised:
        os.environ["REMOTE"] = url.replace("//", "//bot:a-long-password@")
        mirror_of(project, "main", "${REMOTE}/repo.git").head()
    assert "a-long-password" not in redact(str(raised.value))
    assert b"a-long-password" not in project.stored()
