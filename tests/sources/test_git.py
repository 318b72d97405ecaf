import pytest

from runner.core.times import parse_time
from runner.git.program import git, git_bytes
from runner.records.reading import Reading
from runner.sources.context import History
from runner.sources.git.remote import parse_remote
from tests.support.web import Reply, redirect, refusing_url


@pytest.fixture(autouse=True)
def git_settings(tmp_path, monkeypatch):
    settings = tmp_path / "gitconfig"
    settings.write_text(
        "[user]\nname = Tester\nemail = t@example.com\n[uploadpack]\nallowFilter = true\n"
        f"[credential]\nhelper = store --file {tmp_path / 'credentials'}\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.delenv("GIT_AUTHOR_NAME", raising=False)


def commit(repository, name, message, day=1):
    (repository / name).parent.mkdir(parents=True, exist_ok=True)
    (repository / name).write_text(message)
    git(repository, "init", "-b", "main")
    git(repository, "add", name)
    git(repository, "commit", "-m", message, GIT_COMMITTER_DATE=f"2027-01-0{day}T07:00:00+01:00")
    return git(repository, "rev-parse", "HEAD")


def titles(reading):
    assert reading.error is None
    return [item["title"] for item in reading.items]


def test_a_commit_becomes_an_item(root, read):
    sha = commit(root, "a", "Mend the tide table\n\nIt was off.\nBy an hour.")
    git(root, "remote", "add", "origin", "https://me:secret@github.com/harbour/tides.git")
    assert read({"git": "."}, history=History(root, "", sha)).items == [
        {"id": sha, "title": "Mend the tide table", "url": f"https://github.com/harbour/tides/commit/{sha}"}
        | {"source": "commits", "published": "2027-01-01T06:00:00Z", "text": "It was off.\nBy an hour."}
        | {"author": "Tester", "short_sha": sha[:7]}
    ]


def test_a_checkout_reads_the_history_of_its_own_commit(root, tmp_path, read):
    origin = tmp_path / "origin"
    commit(origin, "ops/docs/a", "Docs", 1)
    history = History(origin, "ops/", commit(origin, "app", "App", 2))
    commit(origin, "ops/docs/b", "Later", 3)
    (root / "docs").mkdir()
    assert titles(read({"git": "."}, history=history)) == ["App", "Docs"]
    assert titles(read({"git": "docs"}, history=history)) == ["Docs"]
    assert titles(read({"git": "docs", "ref": "main"}, history=history)) == ["Later", "Docs"]
    assert titles(read({"git": ".", "ref": "HEAD~1"}, history=history)) == ["Docs"]
    assert titles(read({"git": "."}, history=history, since=parse_time("2027-01-02"))) == ["App"]


def test_a_nested_repository_is_read_as_itself(root, read):
    history = History(root, "", commit(root, "a", "Outer"))
    commit(root / "inner", "src/a", "Source", 1)
    commit(root / "inner", "b", "Other", 2)
    assert titles(read({"git": "inner"}, history=history)) == ["Other", "Source"]
    assert titles(read({"git": "inner/src"})) == ["Source"]


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ({"git": ".."}, "the path leaves the repo"),
        ({"git": "absent"}, "the folder was not found"),
        ({"git": ".", "ref": "absent"}, "the ref was not found"),
        ({"git": ".", "ref": "--all"}, "the ref was not found"),
        ({"git": "file:///absent"}, "the URL is not that of a repository over https, http, ssh or git"),
        ({"git": "ssh://-oOption/x"}, "the URL is not that of a repository over https, http, ssh or git"),
    ],
)
def test_errors(root, read, source, error):
    assert read(source, history=History(root, "", commit(root, "a", "A"))) == Reading(error=error)


def test_no_history(root, read):
    assert read({"git": "."}).error == "there is no git history: the folder is not in a repository that has a commit"
    git(root, "init", "new")
    assert read({"git": "new"}).error == "it has no commit yet"


@pytest.mark.parametrize(
    ("url", "pages"),
    [
        ("git@github.com:a/b.git", "https://github.com/a/b/commit/"),
        ("ssh://git@gitlab.example.com:2222/a/b/c.git", "https://gitlab.example.com/a/b/c/-/commit/"),
        ("https://git.example.com/a/b", None),
    ],
)
def test_web_links(url, pages):
    assert parse_remote(url).commit_pages == pages


@pytest.fixture
def upstream(tmp_path, site):
    """A repository that `site` serves with git's own server, to those who give a password."""
    repository = tmp_path / "upstream"
    commit(repository, "a", "First")

    def backend(request):
        if "authorization" not in request.headers:
            return Reply(status=401, headers={"WWW-Authenticate": 'Basic realm="git"'})
        path, _, query = request.path.removeprefix("/secret-path").partition("?")
        head, _, body = git_bytes(
            repository,
            "http-backend",
            stdin=request.body,
            GIT_PROJECT_ROOT=str(repository),
            GIT_HTTP_EXPORT_ALL="1",
            GIT_PROTOCOL=request.headers.get("git-protocol", ""),
            PATH_INFO=f"/.git{path}",
            QUERY_STRING=query,
            REQUEST_METHOD=request.method,
            CONTENT_TYPE=request.headers.get("content-type", ""),
        ).partition(b"\r\n\r\n")
        return Reply(body, headers=dict(line.split(": ", 1) for line in head.decode().splitlines()))

    site.routes["*"] = backend
    return repository


def test_a_remote_is_cached_with_no_contents_and_no_credential(upstream, site, tmp_path, root, read):
    source = {"git": site.url.replace("//", "//me:secret-word@") + "/secret-path"}
    assert titles(read(source)) == ["First"]
    git(upstream, "tag", "-am", "Release", "v1")
    commit(upstream, "b", "Second", 2)
    [cached] = (root / ".cronograph/cache/git").glob("*/")
    (cached / "shallow.lock").touch()
    assert titles(read(source)) == ["Second", "First"]
    assert titles(read(source | {"ref": "v1"})) == ["First"]
    assert read(source | {"ref": "absent"}).error == "the ref was not found"
    assert "blob" not in git(cached, "cat-file", "--batch-all-objects", "--batch-check")
    stored = [str(path).encode() + path.read_bytes() for path in root.rglob("*") if path.is_file()]
    assert not any(b"secret" in content for content in stored)
    assert not (tmp_path / "credentials").exists()


def test_a_remote_served_as_plain_files(upstream, site, read):
    git(upstream, "update-server-info")
    folder = upstream / ".git"
    site.routes = {f"/r/{path.relative_to(folder)}": path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert [titles(read({"git": f"{site.url}/r"})) for _ in range(2)] == [["First"]] * 2


def test_remote_errors_do_not_quote_the_url(upstream, site, read):
    site.routes |= {"/gone/info/refs": Reply(status=404), "/moved/info/refs": redirect("/secret-path/info/refs")}
    url = f"{site.url}/secret-path"
    assert read({"git": url}, allowed_hosts=["*.example.com"]).error == "policy.hosts does not allow 127.0.0.1"
    assert read({"git": url, "ref": "--upload-pack=x"}).error == "the ref is not the name of a branch, tag or commit"
    assert read({"git": f"{site.url}/moved"}, allowed_hosts=["127.0.0.1"]).error.startswith("it redirects")
    assert site.paths == ["/moved/info/refs?service=git-upload-pack"]
    assert read({"git": url}).error == "access was refused"
    assert read({"git": f"{site.url}/gone"}).error == "the repository was not found"
    with refusing_url() as nobody:
        assert read({"git": f"{nobody}/secret"}).error == "the host could not be reached"
