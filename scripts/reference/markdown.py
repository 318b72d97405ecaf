"""Markdown that reads the same on GitHub and in the site."""

import re
from collections.abc import Iterable, Sequence


def page(title: str, origin: str, blocks: Iterable[str]) -> str:
    notice = f"<!-- `make generated` writes this page from {origin}. Do not edit it by hand. -->"
    return "\n\n".join(filter(None, [f"# {title}", notice, *blocks])) + "\n"


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Empty if there are no rows."""
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in rows]
    return "\n".join([f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *lines]) if lines else ""


def _cell(text: str) -> str:
    """GitHub ends a cell at a bar inside code unless it has a backslash, and the site would show that backslash."""

    def as_html(span: re.Match[str]) -> str:
        escaped = re.sub(r"[|<>&*_\[\]\\]", lambda sign: f"&#{ord(sign[0])};", span[1])
        return f"<code>{escaped}</code>" if "|" in span[1] else span[0]

    return re.sub("`([^`]*)`", as_html, one_line(text)).replace("|", "&#124;")


def one_line(text: str) -> str:
    return " ".join(text.split())


def fenced(language: str, text: str) -> str:
    return f"```{language}\n{text.rstrip()}\n```"


def named_file(path: str, text: str) -> str:
    return f"# {path}\n{text}"


def file_example(path: str, text: str) -> str:
    return fenced("yaml", named_file(path, text))


def code(names: Iterable[object], last: str = "and") -> str:
    """As in "`a`, `b` and `c`"."""
    return listed([f"`{name}`" for name in names], last)


def listed(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def anchor(heading: str) -> str:
    return "#" + re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
