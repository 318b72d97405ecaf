"""Which names a template uses. It is parsed and never compiled, since compiling evaluates constants.

- `value`: What came into the node. In a delivery target, it is the answer.
- `inputs`: The workflow's inputs, as in `inputs.topic`.
- `nodes`: The latest output of each earlier node, as in `nodes.draft` or `nodes['my-node']`. It is empty for a node
  that did not run.
- `item`: In the expressions of a `rank`, the story that is being judged.
- `attempt`: In the cases of a `switch` with `max_attempts`, the number of this attempt, from 1.
- `event`: In a schedule's `inputs`, what started the run. It is the only variable there.
- `run`: Facts about the run, which are listed below. It is the only variable in an alert's target.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from runner.core.errors import suggest
from runner.kinds.fields import KeyPath
from runner.language.file import File

if TYPE_CHECKING:
    from jinja2.nodes import Template

RUN_FIELDS = ("id", "date", "time", "schedule", "commit")
"""The fields of `run`.

- `id`: The run's id.
- `date`: The date of the run's slot in the schedule's time zone, such as `2027-01-04`.
- `time`: The time of the run's slot in the schedule's time zone, such as `07:00`.
- `schedule`: The name of the run's schedule.
- `commit`: The commit that the run's files are from.
"""
_BUILT_IN = {"loop", "caller", "varargs", "kwargs"}


@dataclass(frozen=True)
class Uses:
    names: frozenset[tuple[str, str | None]] = frozenset()
    """Each variable, with the member that is read from it if that is spelled out."""
    error: str = ""
    hint: str = ""


def templates_of(file: File) -> Iterator[tuple[KeyPath, Uses]]:
    for at, source in file.marked["template"]:
        if "{{" in source or "{%" in source or "{#" in source:
            yield at, _uses(source)
    for at, source in file.marked["expression"]:
        from runner.language.templates import unwrap

        bare = unwrap(source) or source
        yield at, _uses(f"{{{{ {bare} }}}}") if unwrap(f"{{{{ {bare} }}}}") else Uses(error="it is not one expression")


@functools.lru_cache(4096)
def _parse(source: str) -> "Template":
    from runner.language.templates import ENVIRONMENT

    return ENVIRONMENT.parse(source)


def parsed(source: str) -> "Template | None":
    """None if it has an error."""
    return None if _uses(source).error else _parse(source)


@functools.lru_cache(4096)
def _uses(source: str) -> Uses:
    from jinja2 import TemplateSyntaxError, nodes

    from runner.language.templates import ENVIRONMENT

    try:
        tree = _parse(source)
        everything: list[nodes.Node] = [tree]
        for node in everything:
            everything += node.iter_child_nodes()
    except (TemplateSyntaxError, RecursionError, ValueError) as error:
        hint = "Check the braces. To write them literally, put the text in {% raw %} and {% endraw %}."
        return Uses(error=str(getattr(error, "message", "it nests too deeply")).rstrip("."), hint=hint)
    own = {node.name for node in everything if isinstance(node, nodes.Macro)} | _BUILT_IN | set(ENVIRONMENT.globals)
    own |= {node.name for node in everything if isinstance(node, nodes.Name) and node.ctx != "load"}
    methods = {id(node.node) for node in everything if isinstance(node, nodes.Call)}
    members: dict[int, str] = {}
    for node in everything:
        if isinstance(node, nodes.Filter | nodes.Test):
            what = "filter" if isinstance(node, nodes.Filter) else "test"
            known = ENVIRONMENT.filters if what == "filter" else ENVIRONMENT.tests
            if node.name not in known:
                return Uses(error=f"there is no {what} {node.name!r}", hint=suggest(node.name, known, f"{what}s"))
        elif isinstance(node, nodes.Extends | nodes.Include | nodes.Import | nodes.FromImport):
            return Uses(error="a template cannot load another", hint="Put shared text in a skill.")
        elif isinstance(node, nodes.Getattr) and id(node) not in methods:
            members[id(node.node)] = node.attr
        elif isinstance(node, nodes.Getitem) and isinstance(node.arg, nodes.Const):
            members[id(node.node)] = str(node.arg.value)
    read = [node for node in everything if isinstance(node, nodes.Name) and node.name not in own]
    return Uses(frozenset((node.name, members.get(id(node))) for node in read))
