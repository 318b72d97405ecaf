"""Plain text from what publishers write."""

import html
import re
from html.entities import html5
from html.parser import HTMLParser

MAX_TITLE = 300
"""Limit: An item's title is cut at {} characters."""
MAX_TEXT = 4_000
"""Limit: The text of a feed item, a `json` item, an event or a commit is cut at {} characters. So is a value in a `sql`
row, with a warning.
"""
_MAX_MARKUP = 500_000

_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|br|caption|center|d[dlt]|details|div|figcaption|figure|footer|form|h[1-6r]"
    "|header|html|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]|tbody|tfoot|thead"
)
_INLINE = re.compile(
    "a|abbr|b|big|cite|code|col|del|em|embed|font|i|img|input|ins|kbd|link|mark|meta|q|s|small|source|span|strike"
    "|strong|su[bp]|time|track|tt|u|wbr"
)
_UNSEEN = frozenset({"head", "script", "style", "svg", "template"})
_SURELY_MARKUP = re.compile(r"</[A-Za-z]\w*>|<br ?/>|\S<(?:br|p)>|<(?:a|img) \w+=")
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|\w{1,32});")


def from_unknown(text: str) -> str:
    """For fields that should be plain and often are not. `a < b` and `Vec<T>` stay as they are."""
    if _SURELY_MARKUP.search(text):
        return from_html(text)
    return _ENTITY.sub(lambda ref: html.unescape(ref[0]) if ref[1][0] == "#" else html5.get(ref[0][1:], ref[0]), text)


def from_html(markup: str) -> str:
    """A line for each block."""
    # The parser raises on a marked section that it does not know, and skips `<!...>`.
    markup = re.sub(r"&#[0-9]{8,}", "", markup[:_MAX_MARKUP].replace("<![", "<! "))
    parser = _Text(closed={name.lower() for name in re.findall(r"</([\w:-]+)", markup)})
    parser.feed(markup + "\n")
    # What is left is a tag that was cut off, or text such as `x<y`. `close()` can take quadratic time on it.
    if not re.match(r"<[!/]|<\w+\s+[\w-]+=", parser.rawdata):
        parser.handle_data(html.unescape(parser.rawdata))
    lines = (" ".join(line.split()) for line in "".join(parser.pieces).split("\n"))
    return "\n".join(filter(None, lines))


class _Text(HTMLParser):
    def __init__(self, closed: set[str]) -> None:
        super().__init__()
        self.closed = closed
        self.pieces: list[str] = []
        self.unseen: str | None = None
        self.preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN and tag in self.closed:
            self.unseen = self.unseen or tag
        elif _BLOCKS.fullmatch(tag):
            self.pieces.append(" " if tag in ("td", "th") else "\n")
            self.preformatted |= tag == "pre"
        elif not (_INLINE.fullmatch(tag) or tag in self.closed or any(value for _, value in attrs)):
            self.handle_data(self.get_starttag_text() or "")  # not markup, but text such as `Vec<T>`

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if _BLOCKS.fullmatch(tag):
            self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == self.unseen:
            self.unseen = None
        elif _BLOCKS.fullmatch(tag) and tag not in ("td", "th"):
            self.pieces.append("\n")
            self.preformatted &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self.unseen:
            self.pieces.append(data if self.preformatted else data.replace("\n", " "))
