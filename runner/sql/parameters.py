"""Finds the `:name` parameters of a query. Values are always bound, and never written into its text."""

import re
from collections.abc import Callable, Mapping

from runner.content.values import Value
from runner.kinds.tool import Misuse

Params = Mapping[str, Value]
QUOTED = re.compile(
    r"""\b[Ee]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/"""
    r"|(?<![\w$])\$(?P<tag>(?:[^\W\d]\w*)?)\$.*?\$(?P=tag)\$",
    re.DOTALL,
)
"""A string, a quoted name or a comment."""
_TOKEN = re.compile(rf"{QUOTED.pattern}|(?<![:\w\]\[)]):(?P<name>[^\W\d]\w*)|(?<=\[):(?P<first>[^\W\d]\w*)", re.DOTALL)


def names_in(sql: str) -> list[str]:
    """Those that it cannot run without, each once."""
    return list(dict.fromkeys(token["name"] for token in _TOKEN.finditer(sql) if token["name"]))


def respell(sql: str, params: Params, mark: Callable[[str], str], quoted: Callable[[str], str] = str) -> str:
    """With each parameter as `mark` writes its name. A `::cast` and a slice such as `[low:high]` stay as they are."""

    def change(token: re.Match[str]) -> str:
        if token["name"] and token["name"] not in params:
            raise Misuse(f"The query uses :{token['name']}, which is not under `params`.")
        name = token["name"] or token["first"]
        return mark(name) if name in params else quoted(token[0])

    return _TOKEN.sub(change, sql)
