import re
import shlex
import subprocess
import sys

import pytest


def test_it_compares_with_any_commit_and_leaves_git_as_it_was(repo):
    first = repo.git("rev-parse", "HEAD")
    repo.edit("workflows/other.yaml", "quick", "default")
    repo.commit()
    repo.write("workflows/child/tone.md", "Staged.")
    repo.git("add", "-A")
    status = repo.git("status", "--porcelain", "--ignored")
    plan = repo.cli("plan --base HEAD~1 --json")
    assert plan["base"] == {"ref": "HEAD~1", "commit": first}
    assert [one["change"] for one in plan["workflows"].values()] == ["changed", "changed", "affected"]
    assert repo.git("status", "--porcelain", "--ignored") == status


@pytest.fixture
def fork(repo):
    """Where `topic` left `main`. Since then `main` has changed `child`, and `topic` has changed `other`."""
    fork = repo.git("rev-parse", "HEAD")
    repo.write("workflows/child/tone.md", "By others.")
    repo.commit()
    repo.git("switch", "-q", "-c", "topic", fork)
    repo.edit("workflows/other.yaml", "quick", "default")
    repo.commit()
    return fork


def changed(plan):
    return [name for name, one in plan["workflows"].items() if one["change"] != "unchanged"]


def test_what_others_merged_is_not_the_branch_s_change(repo, fork):
    plan = repo.cli("plan --base main --json")
    assert (plan["base"], changed(plan), plan["notes"]) == ({"ref": "main", "commit": fork}, ["other"], [])
    assert repo.cli("plan --base main").startswith(f"Against the merge base with main ({fork[:7]}): 1 workflow")
    assert f"Against the merge base with `main` at `{fork[:7]}`" in repo.cli("plan --base main --format markdown")


def test_a_merge_that_is_not_yet_committed_counts_as_made(repo, fork):
    repo.git("merge", "-q", "--no-commit", "main")
    assert changed(repo.cli("plan --base main --json")) == ["other"]


def test_a_shallow_clone_that_hides_the_merge_base_is_told_a_fetch_that_works(repo, fork, tmp_path):
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.root.as_uri(), str(tmp_path / "clone"))
    repo.root = tmp_path / "clone"
    (note,) = repo.cli("plan --base origin/main --json")["notes"]
    repo.git(*shlex.split(re.search("`git (fetch .*?)`", note)[1]))
    assert changed(repo.cli("plan --base origin/main --json")) == ["other"]


def test_a_parent_is_the_merge_base_even_in_a_shallow_clone(repo, fork, tmp_path):
    repo.git("merge", "-q", "--no-edit", "main")
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.root.as_uri(), str(tmp_path / "clone"))
    repo.root = tmp_path / "clone"
    assert changed(repo.cli("plan --base origin/main --json")) == ["other"]


def test_an_unrelated_history_is_compared_as_it_is_with_a_note(repo):
    tip = repo.git("rev-parse", "HEAD")
    repo.git("checkout", "-q", "--orphan", "fresh")
    repo.edit("workflows/other.yaml", "quick", "default")
    for _ in ("before its first commit", "after it"):
        plan = repo.cli("plan --base main --json")
        assert (plan["base"]["commit"], changed(plan)) == (tip, ["other"])
        assert plan["notes"][0].startswith("The base shares no history")
        repo.commit()


@pytest.mark.parametrize("ref", ["origin/main", "HEAD~1"])
def test_a_shallow_clone_is_told_a_fetch_that_works(repo, tmp_path, ref):
    repo.git("switch", "-q", "-c", "topic")
    repo.edit("workflows/other.yaml", "quick", "default")
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
    repo.root = tmp_path / "clone"
    repo.cli("plan --base", ref, code=2)
    repo.git(*shlex.split(re.search("`git (fetch .*?)`", repo.said())[1]))
    plan = repo.cli("plan --json --base", ref)
    assert (changed(plan), plan["notes"]) == (["other"], [])


def test_no_repository_no_commit_and_a_ref_like_an_option_are_refused(project):
    project.cli("plan --base HEAD", code=2)
    assert "is not in a git repository" in project.said()
    project.git("init", "-q")
    project.cli("plan --base HEAD", code=2)
    assert "no commits yet" in project.said()
    project.commit()
    project.cli("plan --base=--all", code=2)
    assert "is not a commit" in project.said()


def test_a_root_below_the_top_of_the_repository_works_from_its_first_commit(repo):
    (repo.root / "ops").mkdir()
    repo.git("mv", "cronograph.yaml", "workflows", "schedules", "ops")
    repo.root /= "ops"
    assert repo.changes() == dict.fromkeys(["child", "other", "parent", "daily"], "added")
    assert repo.plan()["notes"] == ["The base has no Cronograph files, so everything is new."]
    repo.git("commit", "-qm", "Move")
    repo.write("workflows/child/tone.md", "Be kind.")
    assert repo.changes() == {"child": "changed", "parent": "affected", "daily": "affected"}


WATCHED = """
import sys
def watch(event, args):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("network", file=sys.stderr)
        raise SystemExit(9)
sys.addaudithook(watch)
from runner.cli import cronograph
for line in ("plan --base HEAD --format markdown", "graph w", "graph w --format svg"):
    assert not cronograph(line.split(), standalone_mode=False)
print(sorted(name for name in sys.modules if name.startswith(("langchain", "langgraph"))), file=sys.stderr)
"""


@pytest.mark.long
def test_plan_and_graph_load_no_langchain_run_no_code_and_open_no_socket(repo, tmp_path):
    repo.write("workflows/f.py", f"open({str(tmp_path / 'ran')!r}, 'w')\ndef f(value): ...")
    repo.workflow("""
        nodes:
          q: {type: fetch, sources: [{feed: "https://feed.example/rss"}]}
          f: {type: python, call: "f.py:f"}
          a: {type: agent, model: "openai:gpt-4o-mini"}
          out: {type: output}
        edges: [q -> f -> a -> out]
    """)
    done = subprocess.run([sys.executable, "-P", "-c", WATCHED], cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "[]\n")
    assert "New host `feed.example`" in done.stdout and "<svg" in done.stdout
    assert not (tmp_path / "ran").exists() and not repo.home.exists()
