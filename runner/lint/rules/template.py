"""A template does not parse, or uses a name that has no value there.

The name may be an unknown variable, an unknown input, or a node that does not come before this one.
"""

import functools
from collections.abc import Callable, Collection, Iterator

from runner.core.errors import suggest
from runner.kinds.fields import KeyPath
from runner.language.file import File
from runner.language.schedule import Schedule
from runner.language.template_names import RUN_FIELDS, Uses, templates_of
from runner.language.triggers import Causes
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, node_at


def check(file: File, context: Context) -> Problems:
    workflow = context.workflow(file.workflow) if isinstance(file, Schedule) else file
    known: dict[str, Collection[str]] = {"run": RUN_FIELDS}
    if isinstance(workflow, Workflow):
        known |= {"inputs": workflow.inputs, "nodes": workflow.nodes}
    if isinstance(file, Schedule) and file.on and not file.on.webhook:
        causes = Causes.of(file, context.repo)
        if causes.names:
            from runner.records.run import RunRecord

            known["event"] = ("runs",) if causes.together else RunRecord.__dataclass_fields__
    leads_to = functools.cache(lambda: _leads_to(file))
    for at, uses in templates_of(file):
        if uses.error:
            yield Problem(at, f"The template does not parse: {uses.error}.", uses.hint)
            continue
        node, named = node_at(at), {member for name, member in uses.names if name == "nodes"}
        before = [name for name in named if name and (not node or leads_to()(name, node))]
        for message, hint in _faults(uses, _variables(file, at), known, before):
            yield Problem(at, message, hint)


def _leads_to(file: File) -> Callable[[str, str], bool]:
    """Whether one node is upstream of another. A walk for each would take long in a dense graph, so these are bits."""
    assert isinstance(file, Workflow)
    graph = file.graph
    bit = {name: 1 << place for place, name in enumerate(graph.order)}
    above = dict.fromkeys(bit, 0)
    while True:
        before = dict(above)
        for name in graph.order:
            for edge in graph.entering[name]:
                above[name] |= bit[edge.source] | above[edge.source]
        if above == before:
            return lambda source, target: bool(above[target] & bit.get(source, 0))


def _variables(file: File, at: KeyPath) -> tuple[str, ...]:
    if isinstance(file, Workflow) and (node := node_at(at)):
        takes_task = file.is_body and not file.nodes[node].ins
        return ("value", *file.nodes[node].variables) if takes_task else file.nodes[node].variables
    if isinstance(file, Schedule) and at[0] == "inputs":
        return ("event",)
    return ("run",) if at[0] == "alert" else ("value", "inputs", "nodes", "run")


def _faults(
    uses: Uses, variables: tuple[str, ...], known: dict[str, Collection[str]], upstream: Collection[str]
) -> Iterator[tuple[str, str]]:
    unknown = sorted({name for name, _ in uses.names} - set(variables))
    members = sorted((name, member) for name, member in uses.names if member and name in known and name in variables)
    for name, member in members:
        if member not in known[name]:
            hyphenated = [other for other in known[name] if other.startswith(f"{member}-")]
            hint = f"Write {name}[{hyphenated[0]!r}]." if hyphenated else suggest(member, known[name])
            yield f"There is no `{name}.{member}`.", hint
            if hyphenated:
                return  # the rest of the name reads as one more unknown variable
        elif name == "nodes" and member not in upstream:
            yield f"`nodes.{member}` is not upstream, so it has no output here.", "Only name nodes that lead here."
    for name in unknown:
        owner = next((owner for owner in known if name in known[owner] and owner in variables), None)
        hint = f"Did you mean `{owner}.{name}`?" if owner else f"It may use: {', '.join(variables)}."
        yield f"The template uses `{name}`, which is not defined here.", hint
