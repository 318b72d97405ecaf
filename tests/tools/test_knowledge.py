import unicodedata

import pytest

from runner.tools.knowledge import documents

TOOL = {"type": "knowledge", "path": "docs"}
SHIPPING = "# Shipping\n\n" + "Nothing of note. " * 40 + "\n\nParcels are shipped on Tuesdays by zeppelin.\n"


@pytest.fixture
def shelf(project, agent):
    project.write("workflows/w/docs/shipping.md", SHIPPING)
    project.write("workflows/w/docs/hr/leave.md", "---\ntitle: 'Time off'\n---\nEveryone gets 41 days.\n")
    project.write("workflows/w/docs/notes.txt", "\n=====\nLoose notes\nThe café opens at nine.\n")
    agent.given(TOOL)
    return project.root / "workflows/w/docs"


def test_index_then_search_then_read(agent, shelf):
    assert agent.results(
        ("t_index", {}),
        ("t_search", {"query": "When do you ship a parcel?"}),
        ("t_search", {"query": "submarine"}),
        ("t_read", {"path": "./shipping.md"}),
    ) == [
        "notes.txt: Loose notes\nshipping.md: Shipping\nhr/leave.md: Time off",
        "shipping.md: Shipping\n"
        + "note. "
        + "Nothing of note. " * 17
        + "Parcels are shipped on Tuesdays by zeppelin.",
        "No document has any of these words. Try others, or call t_index.",
        SHIPPING,
    ]


def test_search_puts_the_best_first_and_counts_the_rest(project, agent, shelf):
    for number in range(7):
        project.write(f"workflows/w/docs/{number}.md", "airship " * (number + 1) + "other " * (7 - number))
    (found,) = agent.results(("t_search", {"query": "airships"}))
    assert [hit.split(":")[0] for hit in found.split("\n\n")] == [
        *("6.md", "5.md", "4.md", "3.md", "2.md"),
        "[2 weaker results left out]",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_how_a_file_was_saved_does_not_matter(project, agent, encoding):
    project.write("workflows/w/docs/a.md", "# Café\r\nOpen.\r\n".encode(encoding))
    calls = ("t_read", {"path": "a.md"}), ("t_search", {"query": unicodedata.normalize("NFD", "CAFÉ")})
    assert agent.given(TOOL).results(*calls) == ["# Café\nOpen.\n", "a.md: Café\n# Café Open."]


def test_a_long_document_comes_whole_in_pages(project, agent):
    text = "".join(f"Line {number}\n" for number in range(4000))
    project.write("workflows/w/docs/long.md", text)
    agent.given(TOOL, max_input_tokens=100_000)
    *pages, beyond = agent.results(*(("t_read", {"path": "long.md", "page": page}) for page in (1, 2, 3, 4)))
    parts = [page.rpartition("\n[") for page in pages]
    assert "".join(part[0] for part in parts) == text
    assert [part[2] for part in parts] == [
        "Page 1 of 3. Call again with page 2 for more.]",
        "Page 2 of 3. Call again with page 3 for more.]",
        "Page 3 of 3.]",
    ]
    assert beyond == "Error: It has only 3 pages."


def test_nothing_outside_the_folder_or_hidden_is_read(project, agent, shelf):
    private = project.write("workflows/w/private/pay.md", "Salaries")
    project.write("workflows/w/docs/.env", "Salaries")
    (shelf / "link.md").symlink_to(private)
    (shelf / "folder").symlink_to(private.parent)
    (shelf / "env.md").symlink_to(".env")
    paths = ["../private/pay.md", str(private), "link.md", "folder/pay.md", ".env", "env.md", "\0"]
    agent.given(TOOL, max_turns=20)
    *read, found = agent.results(*(("t_read", {"path": path}) for path in paths), ("t_search", {"query": "salaries"}))
    assert [result[:7] for result in read] == ["Error: "] * len(paths)
    assert "Salaries" not in "".join([*read, found])


def test_the_index_says_what_cannot_be_read(project, agent, monkeypatch):
    monkeypatch.setattr(documents, "MAX_FILE_BYTES", 20)
    project.write("workflows/w/docs/a.md", "A")
    project.write("workflows/w/docs/big.md", "B" * 21)
    project.write("workflows/w/docs/logo.png", b"\x89PNG\0\0")
    (project.root / "workflows/w/docs/loop.md").symlink_to("loop.md")
    index, near = agent.given(TOOL).results(("t_index", {}), ("t_read", {"path": "a"}))
    assert [line.partition(" it ")[0] for line in index.splitlines()] == [
        "a.md: A",
        *(f"{name} (cannot be read:" for name in ("big.md", "logo.png", "loop.md")),
    ]
    assert near == "Error: There is no document 'a'. Known documents: a.md."


def test_a_folder_with_no_text_or_too_much_costs_nothing(project, agent, monkeypatch):
    project.write("workflows/w/docs/.keep", "")
    assert agent.given(TOOL).error() == ("tool", "The tool 't' cannot start. There is no text file in docs.")
    monkeypatch.setattr(documents, "MAX_FILES", 1)
    for name in "ab":
        project.write(f"workflows/w/docs/{name}.md", name)
    assert agent.error() == ("tool", "The tool 't' cannot start. Its folder holds over 1 files or 20 MB of text.")


def test_lint_sees_the_folder(project, agent):
    agent.given(TOOL)
    assert project.findings() == [("workflows/w/workflow.yaml", 4, "missing-file")]


def test_editors_leftovers_are_not_documents(agent, shelf):
    before = agent.results(("t_index", {}))
    for name in ("shipping.md~", "~$shipping.md", "#shipping.md#", "shipping.md.orig"):
        (shelf / name).write_text("Parcels go by barge.")
    assert agent.results(("t_index", {})) == before
