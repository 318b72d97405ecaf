"""Finds each call in the source that logs an event, for its level and its fields."""

import ast
import re
from collections import defaultdict
from dataclasses import dataclass, field

from scripts.reference.docstrings import SOURCE, syntax_of

_LOGS = re.compile(r"\b(?:events|log)\.(info|warning|error)\b")


@dataclass
class Logged:
    levels: set[str] = field(default_factory=set)
    fields: set[str] = field(default_factory=set)


def logged() -> dict[str, Logged]:
    found: dict[str, Logged] = defaultdict(Logged)
    for path in (path for path in SOURCE.rglob("*.py") if _LOGS.search(path.read_text("utf-8"))):
        for call in (node for node in ast.walk(syntax_of(path)) if isinstance(node, ast.Call) and node.args):
            if levels := _LOGS.findall(ast.unparse(call.func)):
                for name in _names(call.args[0]):
                    found[name].levels.update(levels)
                    found[name].fields.update({one.arg for one in call.keywords if one.arg} - {"traceback"})
    return found


def _names(argument: ast.expr) -> list[str]:
    match argument:
        case ast.Constant(str(name)):
            return [name]
        case ast.IfExp(body=first, orelse=second):
            return _names(first) + _names(second)
    raise ValueError(f"Write the event's name in the call that logs it, in place of {ast.unparse(argument)}.")
