"""Outside text: decoding it, and three ways to rid it of control characters."""

import re
from contextlib import suppress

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


def decode_text(data: bytes, *declared: str | None) -> str:
    """Declarations are often wrong, and other encodings are rarely valid UTF-8, so that is tried first."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", "replace")
    seven_bit = [name for name in declared if name and "2022" in name]
    for encoding in filter(None, (*seven_bit, "utf-8-sig", *declared)):
        if not encoding.lower().startswith("utf-16"):  # it would accept any bytes, and has a byte order mark
            with suppress(LookupError, ValueError):
                return data.decode(encoding)
    # UTF-8 with Windows-1252 pasted in, or all of it Windows-1252.
    return re.sub(
        "[\udc80-\udcff]+",
        lambda stray: stray[0].encode(errors="surrogateescape").decode("cp1252", "replace"),
        data.decode("utf-8-sig", "surrogateescape"),
    )
