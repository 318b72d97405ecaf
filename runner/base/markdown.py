"""Putting outside text into Markdown so that it stays text."""

import re
from urllib.parse import quote

_MARKUP = re.compile(r"[\\`*\[\]<]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|~(?=~)")
_BLOCK_START = re.compile(r"^(?:[#>]|[+=-](?=[\s=-]|$))|(?<=^\d)[.)](?=\s)|(?<=^\d\d)[.)](?=\s)")
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})(?=\s|$)")


def escape(text: str) -> str:
    """One line that renders as exactly this text."""
    return _BLOCK_START.sub(r"\\\g<0>", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def link(title: str, url: str | None) -> str:
    """A linked title. Only web addresses become links."""
    if not url or not url.lower().startswith(("http://", "https://")):
        return escape(title)
    target = re.sub(r"[\s<>()\\\"`]", lambda match: quote(match[0]), url)
    return f"[{escape(title or url)}]({target})"


def demote_headings(text: str, below: int) -> str:
    """Move the headings outside code fences down, so that the highest sits under level `below`."""
    lines, fence = text.split("\n"), ""
    headings: dict[int, re.Match[str]] = {}
    for number, line in enumerate(lines):
        if mark := _FENCE.match(line):
            fence = "" if fence and mark[1].startswith(fence) else fence or mark[1]
        elif not fence and (heading := _HEADING.match(line)):
            headings[number] = heading
    shift = max(0, below + 1 - min((len(heading[1]) for heading in headings.values()), default=6))
    for number, heading in headings.items():
        lines[number] = "#" * min(6, len(heading[1]) + shift) + lines[number][heading.end() :]
    return "\n".join([*lines, fence] if fence else lines)  # an open fence would swallow the next section
