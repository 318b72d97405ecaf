"""Putting outside text into Markdown so that it stays text, and finding the parts of a Markdown file."""

import re
from collections.abc import Iterable
from urllib.parse import quote

_MARKUP = re.compile(r"[\\`*\[\]<]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|~(?=~)")
_BLOCK_START = re.compile(r"^(?:[#>]|[+=-](?=[\s=-]|$))|(?<= )#(?=#*$)")  # a heading drops a closing #
_LIST_NUMBER = re.compile(r"^([0-9]{1,9})([.)])(?=\s|$)")
_ADDRESS = re.compile(r"(?=://)|(?<=mailto)(?=:)|(?<=\bwww)(?=\.)", re.IGNORECASE)
_TABLE_RULE = re.compile(r"^(?=[-:|][-:| ]*$)")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")
_UNDERLINED = re.compile(r"(?![0-9]+[.)] |[-+*] |[>|<#`~\s])(.+)\n {0,3}(?:(=+)|-+)[ \t]*")
_HEADING = re.compile(r" {0,3}(#{1,6})(?=\s|$)")
_FRONT_MATTER = (
    r"\s*(---|\+\+\+)[ \t]*\n(?:(?=(?:(?:#.*)?\n)*[\w\"'][\w \"'-]*[:=])(?s:.*?)\n)??(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)


def escape(text: str) -> str:
    """One line that renders as exactly this text."""
    line = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\\2", _BLOCK_START.sub(r"\\\g<0>", line))


def literal(text: str) -> str:
    """As `escape`, and no address in it becomes a link, nor does the line above it become a table's head."""
    return _TABLE_RULE.sub(r"\\", _ADDRESS.sub(r"\\", escape(text)))


def said_in(text: str, warnings: Iterable[str]) -> set[str]:
    """The warnings that end a line of this Markdown, as at a brief's foot, and the skips that only follow from them."""
    warnings = set(warnings)
    said = {one for one in warnings if f" {literal(one.removeprefix('Skipped: '))}\n" in f"{text}\n"}
    unread = [one.removeprefix("Could not read ")[:-1] for one in said if one.startswith("Could not read ")]
    return said | {one for one in warnings if one.startswith("Skipped: ") and any(source in one for source in unread)}


def link(title: str, url: str | None) -> str:
    """A linked title. Only web addresses become links."""
    if not url or not url.lower().startswith(("http://", "https://")):
        return escape(title)
    target = re.sub(r"[\s<>()\\\"`]", lambda match: quote(match[0]), url)
    return f"[{escape(title or url)}]({target})"


def fenced(language: str, lines: Iterable[str]) -> str:
    """A code block that none of its lines can close."""
    body = "\n".join(lines)
    ticks = "`" * max(3, longest_ticks(body) + 1)
    return f"{ticks}{language}\n{body}\n{ticks}"


def longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def split_front_matter(text: str) -> tuple[str, str]:
    """The YAML or TOML block that opens a file, if one does, and the rest."""
    end = match.end() if (match := re.match(_FRONT_MATTER, text)) else 0
    return text[:end], text[end:]


def demote_headings(text: str, below: int) -> str:
    """Move the headings outside code fences down, so that the highest sits under level `below`."""
    lines, fence = text.split("\n"), ""
    headings: dict[int, re.Match[str]] = {}
    for number, line in enumerate(lines):
        mark = _FENCE.match(line)
        if fence:
            fence = "" if mark and mark[1].startswith(fence) and not line[mark.end() :].strip() else fence
        elif mark:
            fence = mark[1]
        else:
            opens_block = number == 0 or not lines[number - 1].strip() or number - 1 in headings
            if opens_block and (title := _UNDERLINED.fullmatch("\n".join(lines[number : number + 2]))):
                lines[number : number + 2] = [f"{'#' if title[2] else '##'} {title[1]}", ""]
            if heading := _HEADING.match(lines[number]):
                headings[number] = heading
    shift = max(0, below + 1 - min((len(heading[1]) for heading in headings.values()), default=6))
    for number, heading in headings.items():
        lines[number] = "#" * min(6, len(heading[1]) + shift) + lines[number][heading.end() :]
    return "\n".join([*lines, fence] if fence else lines)  # an open fence would swallow the next section
