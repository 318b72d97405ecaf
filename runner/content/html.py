"""Reading Markdown that may hold text from feeds and models. No HTML in it counts, and nothing in it is loaded."""

import functools
import re
from typing import TYPE_CHECKING

from runner.content.text import controls_as_spaces

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

_DEEPEST = 20
_SAFE_LINK = re.compile(r"https?://[^/]|mailto:.", re.IGNORECASE)


def to_html(markdown: str) -> str:
    """A fragment that is safe in any page: no script, style or image, and only http, https and mailto links."""
    return render(parse(markdown))


def parse(markdown: str) -> list["Token"]:
    from markdown_it.token import Token

    text = controls_as_spaces(markdown)
    tokens = _parser().parse(text)
    if any(token.nesting > 0 and token.level >= _DEEPEST - 1 for token in tokens):  # the parser drops what is deeper
        return [Token("code_block", "code", 0, content=text, block=True)]
    return tokens


def render(tokens: list["Token"]) -> str:
    parser = _parser()
    fragment: str = parser.renderer.render(tokens, parser.options, {})
    return fragment


@functools.cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"html": False, "breaks": True, "linkify": True, "maxNesting": _DEEPEST})
    parser.validateLink = lambda url: bool(_SAFE_LINK.match(url))  # type: ignore[method-assign]
    assert parser.linkify
    parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # or `setup.py` would be a link
    parser.core.ruler.push("tame", _tame)
    parser.parse("https://example.com")  # rules are compiled on first use, which threads must not share
    return parser


def _tame(state: "StateCore") -> None:
    for token in state.tokens:
        if style := token.attrs.pop("style", None):  # a table cell's, which a page's security policy may forbid
            token.attrs["align"] = str(style).removeprefix("text-align:")
        if token.children:
            token.children = _without_images(token.children)


def _without_images(tokens: list["Token"]) -> list["Token"]:
    """An image would tell its host who reads the page, so it becomes a link. A link inside a link becomes text."""
    from markdown_it.token import Token

    kept: list[Token] = []
    depth = 0
    for token in tokens:
        if token.type == "image":
            label = Token("text", "", 0, content=words(token.children or []).strip() or "image")
            opening = Token("link_open", "a", 1, attrs={"href": token.attrs["src"]})
            kept += [label] if depth else [opening, label, Token("link_close", "a", -1)]
        elif token.tag == "a":
            outermost = depth == (token.nesting < 0)
            depth += token.nesting
            kept += [token] if outermost else []
        else:
            kept.append(token)
    return kept


def words(tokens: list["Token"]) -> str:
    """The text of inline tokens, on one line."""
    return "".join(
        words(token.children) if token.children else " " if token.tag == "br" else token.content for token in tokens
    )
