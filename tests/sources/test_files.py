import pytest

from runner.records.reading import Reading
from runner.sources.files import run as files

PAGE = "---\ntitle: Ignored\n# a comment\n---\n\n# Café rules #\n\nBe kind.\n"


def write(root, *names, content="Words."):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)


def paths(reading):
    assert reading.error is None
    return [item["path"] for item in reading.items]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_gives_the_same_item_however_it_was_saved(root, read, encoding):
    write(root, "handbook/a.md", content=PAGE)
    clean = read({"files": "handbook/*.md"})
    (root / "handbook/a.md").write_bytes(PAGE.replace("\n", "\r\n").encode(encoding))
    assert read({"files": "handbook/*.md"}) == clean
    assert clean.items == [
        {"id": clean.items[0]["id"], "title": "Café rules", "url": None, "source": "handbook", "published": None}
        | {"text": "# Café rules #\n\nBe kind.", "path": "handbook/a.md"}
    ]


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("a.md", "```sh\n# comment\n```\n## In C#", "In C#"),
        ("a.md", "Underlined\n===\n\n# Later", "Underlined"),
        ("a.md", "---\n\nA rule, not front matter.\n\n---\n#hashtag", "a.md"),
        ("a.yaml", "---\n# comment\nkey: 1\n---\nkey: 2", "a.yaml"),
    ],
)
def test_titles(root, read, name, content, title):
    write(root, name, content=content)
    assert [(item["title"], item["text"]) for item in read({"files": name}).items] == [(title, content)]


def test_the_id_follows_the_path_and_the_content(root, read):
    write(root, "a.md", "b.md")
    before = [item["id"] for item in read({"files": "*.md"}).items]
    write(root, "b.md", content="Edited.")
    after = [item["id"] for item in read({"files": "*.md"}).items]
    assert before[0] == after[0]
    assert len({*before, *after}) == 3


def test_globs_are_relative_to_the_workflow(root, read):
    write(root, "docs/a.md", "docs/deep/b.md", "docs/c.txt", "docs/.draft.md", "workflows/w.yaml")
    (root / "docs/deep/loop").symlink_to(root / "docs")
    folder = root / "workflows"
    assert paths(read({"files": "../docs/*.md"}, folder=folder)) == ["docs/a.md"]
    assert paths(read({"files": "../docs/**/*.md"}, folder=folder)) == ["docs/a.md", "docs/deep/b.md"]
    assert paths(read({"files": "../docs/**"}, folder=folder)) == ["docs/a.md", "docs/c.txt", "docs/deep/b.md"]


def test_private_files_are_never_read(root, read, monkeypatch):
    monkeypatch.setenv("CRONOGRAPH_HOME", str(root / "state"))
    private = [".env", ".env.local", ".git/config", ".venv/a", ".cronograph/token", "state/token"]
    write(root, "a.md", ".github/b.md", *private)
    (root / "alias.md").symlink_to(root / ".env")
    assert [paths(read({"files": glob})) for glob in ("**", ".*/*")] == [["a.md"], [".github/b.md"]]
    assert read({"files": ".*"}) == Reading(error="no file matches")
    assert all(read({"files": name}).error.startswith("the path is private") for name in private)


def test_a_checkout_inside_the_state_folder_can_be_read(root, read, monkeypatch):
    monkeypatch.setenv("CRONOGRAPH_HOME", str(root.parent))
    write(root, "a.md")
    assert paths(read({"files": "*"}, cache=root.parent / "cache")) == ["a.md"]


@pytest.mark.parametrize(
    ("glob", "error"),
    [
        ("../*/*.md", "the path leaves the repo"),
        ("*/../../outside/*", "the glob has .. after a wildcard"),
        ("docs/*.txt", "no file matches"),
        ("docs", "it is a folder: add /*.md or /** to read the files in it"),
    ],
)
def test_errors(root, read, glob, error):
    write(root, "docs/a.md", "../outside/b.md")
    assert read({"files": glob}) == Reading(error=error)


def test_what_is_skipped_is_named(root, read):
    write(root, "a.md", "../outside/b.md")
    write(root, "big.md", content="x" * 1_000_001)
    write(root, "image.png", content="PNG\0")
    (root / "away").symlink_to(root.parent / "outside")
    reading = read({"files": "**"})
    assert paths(reading) == ["a.md"]
    assert reading.warnings == [
        "skipped away: it links out of the repo",
        "skipped big.md: it is larger than 1 MB",
        "skipped image.png: it is not text",
    ]


def test_too_many_files(root, read, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILES", 2)
    write(root, "a", "b", "c")
    reading = read({"files": "*"})
    assert (paths(reading), reading.warnings) == (["a", "b"], ["only the first 2 files were read"])


def test_editors_leftovers_match_only_a_pattern_that_names_them(root, read):
    write(root, "a.md", "a.md~", "~$a.md", "#a.md#", "a.md.orig", "a.md.bak")
    assert paths(read({"files": "*"})) == ["a.md"]
    assert paths(read({"files": "*.bak"})) == ["a.md.bak"]
