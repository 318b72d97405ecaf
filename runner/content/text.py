"""Outside text: decoding it, and three ways to rid it of control characters."""

import re
import unicodedata

UNSPACED_SCRIPTS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""For a character class: the scripts in which no space marks where a word ends."""
# What could drive a terminal, and what UTF-8, XML or a database cannot hold. Tabs and line ends are not among them.
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff"


def printable(text: str) -> str:
    """For output. A mark shows where each one was, and a carriage return that ends no line counts as one."""
    return re.sub(f"[{_CONTROLS}\r]", "\ufffd", text.replace("\r\n", "\n"))


def controls_as_spaces(text: str) -> str:
    """For pages and messages."""
    return re.sub(f"[{_CONTROLS}]", " ", text)


def without_controls(text: str) -> str:
    """For what a source or a tool reads. Stray byte order marks go too."""
    return re.sub(f"[{_CONTROLS}\ufeff]", "", text)


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, none of them a control. Unlike `shorten`, it keeps the lines."""
    text = without_controls(text).strip()
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def folded(text: str) -> str:
    """For comparing. An accent may be saved as a character of its own, and an apostrophe may be curly."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def decode_text(data: bytes, charset: str | None = None) -> str:
    """As a browser reads it, by the WHATWG Encoding Standard. `charset` is what the server said."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(f"text/html; charset={charset or ''}", data.lstrip())[1]
