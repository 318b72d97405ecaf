"""A template, an expression or an edge does not fit the type of its value. A likely mistake is only a warning.

Lint learns types from an `output_schema`, from an input's schema and from the fields of a source's items. It follows
them along edges, through joins and out of mounted workflows. It does not check what a `python` node, an `http` node or
a plugin gives, or the templates in a schedule.

These are errors:

- A template reads a field that the value cannot have. The value is text, a list, an item from any source but `json`, or
  has a schema with `additionalProperties: false`.
- An expression compares a field with a value that the field's `enum` does not list.
- A `map` is given a number, a boolean or null.
- A mounted workflow is given a value that can never fit its input's schema.
- A mounted workflow gives a `rank` or a `summarise` something that cannot be a list of items.

These are warnings:

- A template reads a field that an open schema does not list, and the name is very close to one that it does list.
- A comparison is never true, but it stands beside an `or`, is in a list with valid values, or tests a constant that a
  template wrote.
- A `map` is given a mapping, which makes only one task.
- Only an empty list could fit the input of a mounted workflow.
- A case of a `switch` is never true, or an earlier case is always taken first.
- The function of a `python` node needs a parameter besides the value, `inputs` and `nodes`. Lint reads the file without
  importing it, so it does not check a decorated function.

An error becomes a warning if a run may never meet it. That is so inside an `if`, after a case that is never taken, in a
node with `on_error: skip`, where an approver's edit may change the type, and where a mount's `overrides` mend it. A
missing field is not reported if the template, or a `switch` before it, asks for the field with `default`, `is defined`,
`in` or `.get`.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from runner.core.errors import suggest
from runner.kinds.data_types import ITEM, STRING, DataType, from_schema
from runner.kinds.fields import KeyPath, is_template
from runner.language.graph import reach
from runner.language.mounts import mounts_of
from runner.language.paths import references
from runner.language.template_names import parsed
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, node_at
from runner.lint.input_fit import element_misfit, misfit
from runner.lint.rules.path_escape import escapes
from runner.lint.signatures import unfilled
from runner.lint.type_flow import Flow
from runner.lint.type_words import describe

if TYPE_CHECKING:
    from runner.lint.template_types import Mistake

APPLIES_TO = Workflow
_Dead = dict[tuple[str, str], Problem | None]
"""The ports that nothing can leave by. One that is no case, such as `else`, must be wired and so is no mistake."""


def check(workflow: Workflow, context: Context) -> Problems:
    flow = context.flows.of(workflow)
    # An override may narrow a schema or switch a case off on purpose.
    declared = context.declared(workflow.name)
    is_copy = not (declared and any(workflow is graph for graph in declared.with_bodies()))
    dead = _dead_cases(workflow, flow)
    found = _faults(workflow, context, is_copy)
    errors = {(problem.at, problem.message) for problem in found if not problem.severity}
    # A workflow may be written to work only as a mount's overrides complete it.
    for copy in context.copies_of.get(workflow.name, ()) if errors and not is_copy else ():
        if not workflow.is_body:  # an override replaces a body whole
            errors &= {(problem.at, problem.message) for problem in _faults(copy, context, True)}
    live = _live(workflow, dead) if errors else set()
    for problem in found:
        name = node_at(problem.at) or ""
        fails = (problem.at, problem.message) in errors and name in live and workflow.nodes[name].on_error == "fail"
        yield problem if fails else replace(problem, severity="warning")
    if not is_copy:
        told = {problem.at for problem in found}
        yield from (problem for problem in dead.values() if problem and problem.at not in told)
    yield from _signatures(workflow, context)


def _faults(workflow: Workflow, context: Context, is_copy: bool) -> list[Problem]:
    flow = context.flows.of(workflow)
    return [*_in_templates(workflow, flow, is_copy), *_shapes(workflow, flow), *_given(workflow, flow, context)]


def _problem(at: KeyPath, message: str, hint: str, certain: bool) -> Problem:
    return Problem(at, message, hint, on_key=len(at) == 2, severity=None if certain else "warning")


def _live(workflow: Workflow, dead: _Dead) -> set[str]:
    def after(name: str) -> Iterator[str]:
        edges = workflow.graph.leaving[name]
        return (edge.target for edge in edges if (name, edge.source_port) not in dead)

    return reach(workflow.graph.starts, after)


def _mistakes(workflow: Workflow, flow: Flow) -> Iterator[tuple[KeyPath, str, "Mistake"]]:
    for role in ("template", "expression"):
        for at, source in workflow.marked[role]:
            if (name := node_at(at)) and (role == "expression" or is_template(source)):
                from runner.lint.template_types import expression_of, mistakes_in  # loads Jinja

                if tree := parsed(source) if role == "template" else expression_of(source):
                    yield from ((at, name, mistake) for mistake in mistakes_in(tree, flow.variables(name)))


def _in_templates(workflow: Workflow, flow: Flow, is_copy: bool) -> Problems:
    asked: dict[str, set[str]] = {}
    for at, name, mistake in _mistakes(workflow, flow):
        if mistake.field:
            from runner.lint.template_types import ANY_FIELD

            asked = asked or _asked_before(workflow)
            if asked[name] & {mistake.field, ANY_FIELD}:
                continue
        yield _problem(at, mistake.message, mistake.hint, mistake.certain and (bool(mistake.field) or not is_copy))


def _asked_before(workflow: Workflow) -> dict[str, set[str]]:
    """For each node, the fields whose presence was tested on the way to it, or by its own expressions."""
    from runner.lint.template_types import asked_about, expression_of

    asked: dict[str, set[str]] = defaultdict(set)
    for at, source in workflow.marked["expression"]:
        if (name := node_at(at)) and (tree := expression_of(source)):
            asked[name] |= asked_about(tree)
    for name in workflow.graph.order:
        asked[name].update(*(asked[edge.source] for edge in workflow.graph.feeds(name)))
    return asked


def _dead_cases(workflow: Workflow, flow: Flow) -> _Dead:
    found: _Dead = {}
    for name, node in workflow.nodes.items():
        if not (conditions := node.conditions()):
            continue
        from runner.lint.dead_cases import never_taken
        from runner.lint.template_types import expression_of

        trees = {port: tree for port, (_, source) in conditions.items() if (tree := expression_of(source))}
        rest = [port.name for port in node.out_ports() if port.name not in conditions]
        if len(rest) == 1 and (always := expression_of("true")):
            trees[rest[0]] = always
        for port, instead in never_taken(trees, flow.variables(name)).items():
            if port not in conditions:
                found[name, port] = None
                continue
            why, hint = "it is never true", "Correct it, or remove it."
            if instead:
                why = f"whenever it is true, {' or '.join(map(repr, instead))} is taken first"
                hint = "The first true case is taken, so put the narrower one first."
            at = ("nodes", name, *conditions[port][0])
            found[name, port] = _problem(at, f"The case {port!r} can never be taken: {why}.", hint, False)
    return found


def _shapes(workflow: Workflow, flow: Flow) -> Problems:
    for name, node in workflow.nodes.items():
        takes_items = any(port.type == "items" for port in node.ins)
        if not (takes_items or node.splits_value) or not flow.incoming[name].edges:
            continue
        given, at = flow.incoming[name].value, ("nodes", name)
        fed = f"`{workflow.graph.feeds(name)[0]}` carries {describe(given)}"
        if takes_items and not given.may_hold_items:
            fed += f" of which each element is {describe(given.each)}" if given.only("array") else ""
            hint = "Items come from a fetch. An output with no `text` passes them on as they are."
            yield _problem(at, f"The {node.type} {name!r} needs items, and {fed}.", hint, given.sure)
        elif node.splits_value and not given.kinds & {"array", "string"} and not given.required >= ITEM.required:
            lists = [key for key, inner in given.fields.items() if inner.only("array", "null")]
            hint = "Give it a list, or text with one task to a line."
            if lists:
                hint = (
                    f"Did you mean its field {lists[0]!r}? Give the map that list, as with `type: array` in a schema."
                )
            message = f"The {node.type} {name!r} needs a list, and {fed}, which would be one task."
            yield _problem(at, message, hint, given.sure and "object" not in given.kinds)


def _given(workflow: Workflow, flow: Flow, context: Context) -> Problems:
    """`inputs` checks what is written out, and the names."""
    for name, mount in mounts_of(workflow).items():
        child, incoming = context.mounted(workflow, name), flow.incoming[name]
        if not child or child.is_body:
            continue
        given: dict[str, tuple[KeyPath, DataType]] = {"text": (("nodes", name), incoming.value)}
        if mount.with_ is not None:
            templated = {key: written for key, written in mount.with_.items() if is_template(repr(written))}
            given = {key: (("nodes", name, "with", key), incoming.rendered(one)) for key, one in templated.items()}
        for key, (at, actual) in given.items():
            if (schema := child.inputs.get(key)) is None:
                continue
            if schema.get("type") == "string" and not actual.only("string"):
                actual = STRING  # as the mount writes it out
            subject, wanted = f"the input {key!r} of {child.name!r}", from_schema(schema)
            whole = misfit(actual, wanted, subject)
            if fault := whole or element_misfit(actual, wanted, subject):
                sure = actual.sure and all(inner.sure for inner in actual.fields.values())
                yield _problem(at, f"{fault[0][0].upper()}{fault[0][1:]}.", fault[1], sure and bool(whole))


def _signatures(workflow: Workflow, context: Context) -> Problems:
    for reference in references(workflow) if workflow.marked["function"] else ():
        name = node_at(reference.at)
        by_name = workflow.nodes[name].named_arguments(reference.at[2:]) if name and reference.function else None
        if by_name is None or escapes(reference, workflow, context):
            continue
        for parameter in unfilled(reference.path, reference.function, by_name)[:1]:
            given = " and ".join(f"`{one}`" for one in by_name)
            message = f"{reference.written} needs {parameter!r}, but is given only the value{given and ', '}{given}."
            meant = suggest(parameter, by_name)
            hint = meant if meant.startswith("Did") else "Give the parameter a default, or remove it."
            yield _problem(reference.at, message, hint, False)
