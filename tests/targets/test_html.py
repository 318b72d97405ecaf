import pytest

from runner.content.html import to_html


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("<script>a()</script> <b>", "&lt;script&gt;a()&lt;/script&gt; &lt;b&gt;"),
        ("[a](javascript:b) [c](/d) [e](data:image/png;f)", "[a](javascript:b) [c](/d) [e](data:image/png;f)"),
        ("[a](&#106;avascript:b) [c](//d.example)", "[a](javascript:b) [c](//d.example)"),
        ('[a](https://e.example/"x="y)', '<a href="https://e.example/%22x=%22y">a</a>'),
        ("[a](mailto:a@e.example)", '<a href="mailto:a@e.example">a</a>'),
        ("![a *b*](https://e.example/i)", '<a href="https://e.example/i">a b</a>'),
        ("![](https://e.example/i)", '<a href="https://e.example/i">image</a>'),
        ("[![a](https://e.example/i)](https://e.example/)", '<a href="https://e.example/">a</a>'),
        ("[a <https://i.example>](https://e.example/)", '<a href="https://e.example/">a https://i.example</a>'),
        ("setup.py, https://e.example/a.", 'setup.py, <a href="https://e.example/a">https://e.example/a</a>.'),
        ("a\r\nb\x1b\ud800c", "a<br>\nb  c"),
    ],
)
def test_outside_text_stays_text(markdown, html):
    assert to_html(markdown) == f"<p>{html}</p>\n"


def test_no_depth_of_nesting_loses_text():
    for depth in range(1, 30):
        for opening in ("> ", "- ", "> - "):
            assert [word in to_html(f"{opening * depth}deep\n\nlast") for word in ("deep", "last")] == [True, True]


def test_a_table_needs_no_inline_style():
    assert to_html("|a|\n|-:|") == '<table>\n<thead>\n<tr>\n<th align="right">a</th>\n</tr>\n</thead>\n</table>\n'
