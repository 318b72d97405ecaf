"""Lints the copies that mounts run. What was broken before the overrides is the mounted workflow's own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from runner.kinds.registry import Kinds
from runner.language.mounts import Mount, copy_key, mount_at, mounted, mounts_of, overridden, overridden_mounts
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.applying import field_violations, first_broken, rules_of, violations
from runner.lint.context import Context
from runner.lint.findings import Violation

MAX_COPIED_NODES = 10_000
"""Limit: The copies that a workflow's `overrides` make may have {} nodes in all."""


class Copies:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._faults: dict[str, list[Violation]] = {}

    def _rules(self, stage: str) -> Kinds:
        return rules_of(self._context.repo.registry, stage)

    def too_many(self, parent: Workflow) -> list[Violation]:
        """Each copy is linted whole, so two files within the other limits could hold a million nodes."""
        mounts = (mount for graph in parent.with_bodies() for mount in mounts_of(graph).values())
        if sum(self._size(mount.uses, mount.overrides) for mount in mounts) <= MAX_COPIED_NODES:
            return []
        message = f"The copies that its overrides make hold over {MAX_COPIED_NODES:,} nodes."
        return [Violation("limit", Problem(("nodes",), message, "Pass what differs as inputs, under `with`.", True))]

    def _size(self, uses: str, overrides: Any) -> int:
        if not overrides or not isinstance(overrides, dict) or not (child := self._context.declared(uses)):
            return 0
        mounts = mounts_of(child)
        return len(child.nodes) + sum(
            self._size(inner.uses, fields.get("overrides"))
            for name, fields in overrides.items()
            if (inner := mounts.get(name)) and isinstance(fields, dict)
        )

    def undrawable(self, parent: Workflow, name: str, child: Workflow) -> list[Violation]:
        """Why a mount's copy cannot be drawn. Every node that it overrides must be there."""
        mount = mount_at(parent, name)
        if (key := copy_key(parent, name)) not in self._faults:
            document = overridden(parent, mount, child)
            if not (found := first_broken(self._rules("form"), Workflow, document, self._context)):
                copy = mounted(self._context.repo, parent, name)
                found = field_violations(copy) or first_broken(self._rules("wiring"), copy, self._context)
            self._faults[key] = found
        return self._faults[key]

    def check(self, parent: Workflow, names: Iterable[str]) -> Iterator[Violation]:
        """What the overrides of these mounts break, each at the override."""
        for name in names:
            if not (mount := mount_at(parent, name)).overrides:
                continue
            child = self._context.workflow(mount.uses)
            if not child or mount.overrides.keys() - child.nodes.keys():
                continue
            for violation in self.undrawable(parent, name, child) or self._content(parent, name, mount, child):
                inner = violation.problem.at[1:] if violation.problem.at[:1] == ("nodes",) else ()
                message = f"In the copy of {child.name!r}: {violation.problem.message}"
                at = ("nodes", name, "overrides", *inner)
                yield violation._replace(problem=replace(violation.problem, at=at, message=message))

    def _content(self, parent: Workflow, name: str, mount: Mount, child: Workflow) -> list[Violation]:
        copy = mounted(self._context.repo, parent, name)
        found = violations(self._rules("content"), copy, self._context)
        own = violations(self._rules("content"), child, self._context) if found else []
        told = {(one.rule, replace(one.problem, severity=None)) for one in own}
        return [
            *(one for one in found if (one.rule, replace(one.problem, severity=None)) not in told),
            *self.check(copy, overridden_mounts(mount, copy)),
        ]
