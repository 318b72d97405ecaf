import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from runner.content.markdown import demote_headings, escape, link

READER = MarkdownIt("commonmark").enable("strikethrough")
TEXT = st.lists(st.sampled_from([*"\\`*_[]<>()#+-=~!&;.|: \na1", "amp", "2027", "<b>", "http://a"])).map("".join)


def read(markdown):
    """The blocks that it opens, the inline markup in it, and its text."""
    tokens = READER.parse(markdown)
    inline = [child for token in tokens for child in token.children or ()]
    marks = [token.tag or token.type for token in tokens + inline if token.nesting >= 0]
    return [mark for mark in marks if mark not in ("text", "inline")], "".join(child.content for child in inline)


@pytest.mark.long
@settings(max_examples=300)
@given(TEXT.filter(str.strip))
@example("2027. A year")
@example("1.")
@example("Issue #")
def test_escaped_text_reads_as_itself(text):
    line = " ".join(text.split())
    assert read(escape(text)) == (["p"], line)
    assert read(f"### {escape(text)}") == (["h3"], line)
    assert read(link(text, f"https://example.com/{text}")) == (["p", "a"], line)


def test_ordinary_text_is_left_alone():
    text = "AT&T ships snake_case 3.2 (beta) - C# is -5% > before!"
    assert escape(text) == text


def test_only_web_addresses_become_links():
    assert link("Click", "javascript:alert(1)") == "Click"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# A\n## B\n#### C\n#tag", "#### A\n##### B\n###### C\n#tag"),
        ("##### Deep", "##### Deep"),
        ("A\n===\nText\n\nB\n---", "#### A\n\nText\n\n##### B\n"),
        ("Text\n\n---\n\n- a\n---", "Text\n\n---\n\n- a\n---"),
        ("```sh\n# comment\n```\n# A", "```sh\n# comment\n```\n#### A"),
        ("```\n```sh\n# comment\n```", "```\n```sh\n# comment\n```"),
        ("```code``` in a line\n# A", "```code``` in a line\n#### A"),
        ("~~~\n# never closed", "~~~\n# never closed\n~~~"),
    ],
)
def test_headings_are_demoted_outside_code(text, expected):
    assert demote_headings(text, below=3) == expected
