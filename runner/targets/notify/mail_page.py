"""The HTML of a mail.

Gmail reads only class, element and id selectors, and its apps drop `<style>` for other providers' accounts, so what a
story or a table needs is inline. Text and ground have no colour of ours, which leaves dark mode to each client.
"""

import html
from collections.abc import Iterator
from copy import deepcopy

from markdown_it.token import Token

from runner.content.html import render
from runner.targets.notify.outline import opens_with

_RULES = """
h1 { font-size: 26px; line-height: 1.25; margin: 0 0 16px }
h2 { font-size: 20px; line-height: 1.3; margin: 28px 0 10px }
h3, h4, h5, h6 { font-size: 17px; margin: 24px 0 6px }
p, ul, ol, pre, blockquote { margin: 0 0 14px }
ul, ol { padding-left: 26px }
li { margin: 4px 0 }
a { color: #0b5cad }
strong a { text-decoration: none }
em a { color: inherit }
code { font: 14px ui-monospace, Menlo, Consolas, monospace; background: #8882; padding: 1px 4px; border-radius: 4px }
pre { background: #8882; padding: 12px; border-radius: 6px; white-space: pre-wrap }
pre code { background: none; padding: 0 }
blockquote { border-left: 3px solid #bbb; margin-left: 0; padding-left: 14px }
hr { border: 0; border-top: 1px solid #999; margin: 28px 0 14px }
"""
_DARK = """
:root { color-scheme: light dark }
@media (prefers-color-scheme: dark) { a { color: #8ec2f7 } }
"""
_COLUMN = (
    "max-width: 640px; margin: 0 auto; padding: 24px 16px; word-wrap: break-word; "
    "font: 16px/1.5 -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
)
_CELL = "border-bottom: 1px solid #999; padding: 6px 0 6px {}px; vertical-align: top"
_BYLINE = "font-style: normal; font-size: 14px; opacity: 0.75"


def page(title: str, tokens: list[Token]) -> str:
    headed = opens_with(tokens, title) or (bool(tokens) and tokens[0].tag == "h1")
    heading = "" if headed or not title else f"<h1>{html.escape(title)}</h1>\n"
    return (
        '<!doctype html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="color-scheme" content="light dark">\n'
        # Apart, so that a client that refuses the second still has the first.
        f"<style>{_RULES}</style>\n<style>{_DARK}</style>\n</head>\n"
        f'<body style="margin: 0">\n<div dir="auto" style="{_COLUMN}">\n'
        f"{heading}{render(list(_styled(deepcopy(tokens))))}</div>\n</body>\n</html>\n"
    )


def _styled(tokens: list[Token]) -> Iterator[Token]:
    for at, token in enumerate(tokens):
        if token.type == "table_open":  # a wide one scrolls, and does not widen the text
            yield Token("html_block", "", 0, content='<div style="overflow-x: auto; margin: 0 0 14px">\n')
            token.attrs["style"] = "border-collapse: collapse; width: 100%; font-size: 15px"
        elif token.type in ("th_open", "td_open"):
            token.attrs.setdefault("align", "left")
            token.attrs["style"] = _CELL.format(0 if tokens[at - 1].type == "tr_open" else 16)
        elif token.type == "bullet_list_open" and at and tokens[at - 1].type == "hr":  # a brief's foot
            token.attrs["style"] = "font-size: 14px; padding-left: 18px"
        elif token.type == "bullet_list_open" and not token.level:
            _style_stories(tokens, at)
        yield token
        if token.type == "table_close":
            yield Token("html_block", "", 0, content="</div>\n")


def _style_stories(tokens: list[Token], start: int) -> None:
    """In place. A list whose items all open in bold needs no bullets, and a last line in italics is a byline."""
    end = next(at for at in range(start + 1, len(tokens)) if not tokens[at].level)
    items = [at for at in range(start, end) if tokens[at].type == "list_item_open" and tokens[at].level == 1]
    if not all(_shown(tokens[at + 2])[:1] and _shown(tokens[at + 2])[0].tag == "strong" for at in items):
        return
    tokens[start].attrs["style"] = "list-style: none; margin: 0; padding: 0"
    for first, after in zip(items, [*items[1:], end], strict=True):
        last = _shown(tokens[after - 3])
        line = last[max((at + 1 for at, token in enumerate(last) if token.tag == "br"), default=0) :]
        has_byline = [at for at, token in enumerate(line) if token.tag == "em"] == [0, len(line) - 1]
        if has_byline:
            line[0].attrs["style"] = _BYLINE
        tokens[first].attrs["style"] = f"margin: 0 0 {18 if has_byline else 6}px"
        for token in tokens[first:after]:
            if token.type == "paragraph_open":
                token.attrs["style"] = "margin: 0 0 4px"


def _shown(inline: Token) -> list[Token]:
    return [token for token in inline.children or () if token.type != "text" or token.content]
