"""Reads docstrings, with those under constants and fields, which Python does not keep."""

import ast
import functools
import inspect
import itertools
import re
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).parents[2] / "runner"
_TOPIC = re.compile(r"(?m)^\*\*(.+?)\.\*\*\s")


def own(subject: Any) -> str:
    """Not one that it inherits, or that `dataclass` or `NamedTuple` made up."""
    text = inspect.cleandoc(subject.__doc__ or "")
    return "" if text.startswith(f"{getattr(subject, '__name__', '')}(") else text


def below_summary(subject: Any) -> str:
    """For a function or module whose first paragraph is for maintainers."""
    return own(subject).partition("\n\n")[2]


def with_topics(subject: Any, level: int) -> tuple[str, str, str]:
    """The summary, the details, and the topics. A topic starts at `**Its title.**`, which becomes a heading."""
    summary, _, rest = own(subject).partition("\n\n")
    first = topic.start() if (topic := _TOPIC.search(rest)) else len(rest)
    return summary, rest[:first].strip(), _TOPIC.sub(rf"{'#' * level} \1\n\n", rest[first:])


@functools.cache
def syntax_of(path: Path) -> ast.Module:
    return ast.parse(path.read_text("utf-8"))


def of_assignments(body: list[ast.stmt]) -> dict[str, str]:
    """Where one line sets several names, the docstring is the first one's."""
    found = {}
    for statement, after in itertools.pairwise(body):
        match statement, after:
            case (
                ast.Assign(targets=[ast.Name(name) | ast.Tuple([ast.Name(name), *_])])
                | ast.AnnAssign(target=ast.Name(name)),
                ast.Expr(ast.Constant(str(text))),
            ):
                found[name] = inspect.cleandoc(text)
    return found


def of_constants(module: Any) -> dict[str, str]:
    return of_assignments(syntax_of(Path(module.__file__)).body)


def of_attributes(kind: type) -> dict[str, str]:
    """With those of our own classes that it inherits from."""
    found: dict[str, str] = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("runner."):
            body = syntax_of(Path(inspect.getfile(base))).body
            (definition,) = (one for one in body if isinstance(one, ast.ClassDef) and one.name == base.__name__)
            found |= of_assignments(definition.body)
    return found


def terms(text: str) -> dict[str, str]:
    """The entries of a list whose lines read "- `term`: meaning"."""
    return dict(re.findall(r"(?m)^- `([^`]+)`: (.*(?:\n  .*)*)", text))
