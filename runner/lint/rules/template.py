"""A template does not parse, or names an unknown input or a node that is not upstream."""

import functools
from collections.abc import Collection, Iterator

from runner.base.errors import suggest
from runner.kinds.fields import KeyPath
from runner.lint.context import Context, Problems, node_at
from runner.spec.file import File
from runner.spec.schedule import Schedule
from runner.spec.template_names import RUN_FIELDS, Uses, templates_of
from runner.spec.validation import Problem
from runner.spec.workflow import Workflow


def check(file: File, context: Context) -> Problems:
    workflow = context.workflow(file.workflow) if isinstance(file, Schedule) else file
    upstream = functools.cache(workflow.graph.upstream) if isinstance(workflow, Workflow) else None
    for at, uses in templates_of(file):
        if uses.error:
            yield Problem(at, f"The template does not parse: {uses.error}.", uses.hint)
        elif isinstance(workflow, Workflow) and upstream:
            node = node_at(at) if any(name == "nodes" for name, _ in uses.names) else None
            before = upstream(node) if node else workflow.nodes
            for message, hint in _faults(uses, _variables(workflow, at), workflow, before):
                yield Problem(at, message, hint)


def _variables(workflow: Workflow, at: KeyPath) -> tuple[str, ...]:
    node = node_at(at)
    return workflow.nodes[node].variables if node else ("value", "inputs", "nodes", "run")


def _faults(
    uses: Uses, variables: tuple[str, ...], workflow: Workflow, upstream: Collection[str]
) -> Iterator[tuple[str, str]]:
    known: dict[str, Collection[str]] = {"inputs": workflow.inputs, "nodes": workflow.nodes, "run": RUN_FIELDS}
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
