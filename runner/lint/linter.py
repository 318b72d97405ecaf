"""Runs the rules over a repo's files."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from runner.base.findings import Finding
from runner.lint.locating import Breach, located
from runner.lint.rules import CONTENT, FORM, WARNINGS, WIRING, rule_id
from runner.spec.document import Document
from runner.spec.file import File
from runner.spec.graph import reach
from runner.spec.mounts import mounted, mounts_of, overridden
from runner.spec.repo import Repo
from runner.spec.schedule import Schedule
from runner.spec.settings import Settings
from runner.spec.workflow import Workflow


class _Form(NamedTuple):
    """A file that fits its schema, or the findings of the first rule that says it does not."""

    file: Any
    findings: list[Finding]


class Linter:
    def __init__(self, repo: Repo, *, reviewing: bool = True) -> None:
        self.repo, self.reviewing = repo, reviewing
        self._forms: dict[Path, _Form] = {}
        self._wirings: dict[Path, list[Breach]] = {}

    @functools.cached_property
    def settings(self) -> Settings | None:
        paths = self.repo.settings_paths
        settings: Settings | None = self._form(Settings, "cronograph", paths[0]).file if paths else Settings()
        return settings

    def declared(self, name: str) -> Workflow | None:
        paths = self.repo.workflow_paths.get(name)
        workflow: Workflow | None = self._form(Workflow, name, paths[0]).file if paths else None
        return workflow

    def workflow(self, name: str) -> Workflow | None:
        workflow = self.declared(name)
        return workflow if workflow and not self._wiring(workflow) else None

    def schedule(self, name: str) -> Schedule | None:
        schedule: Schedule | None = self._form(Schedule, name, self.repo.schedule_path(name)).file
        return schedule

    def mounted(self, parent: Workflow, name: str) -> Workflow | None:
        if name not in parent.children:
            mount = mounts_of(parent)[name]
            child = self.workflow(mount.uses)
            if not child or child.name in self.with_mounts(used for _, used in child.marked["workflow"]):
                return None
            if mount.overrides and (
                mount.overrides.keys() - child.nodes.keys()
                or self._broken_copy(child, overridden(parent, mount, child))
            ):
                return None
        return mounted(self.repo, parent, name)

    def with_mounts(self, names: Iterable[str]) -> set[str]:
        def mounted(name: str) -> list[str]:
            workflow = self.declared(name)
            return [used for _, used in workflow.marked["workflow"]] if workflow else []

        return reach(names, mounted) & self.repo.workflow_paths.keys()

    def check(self, workflows: Iterable[str], schedules: Iterable[str]) -> list[Finding]:
        """The settings and these files."""
        repo = self.repo
        found = list(self._check(Settings, "cronograph", repo.settings_paths))
        for name in workflows:
            found += self._check(Workflow, name, repo.workflow_paths[name])
        for name in schedules:
            found += self._check(Schedule, name, repo.schedule_paths[name])
        return sorted(set(found))

    def check_all(self) -> list[Finding]:
        hint = "A schedule is schedules/NAME.yaml. A workflow is workflows/NAME.yaml or workflows/NAME/workflow.yaml."
        strays = [
            Finding(self.repo.relative(path), 1, 1, "unused", "This file is never read here.", hint, "warning")
            for path in self.repo.strays()
        ]
        return sorted(self.check(self.repo.workflow_paths, self.repo.schedule_paths) + strays)

    def _check(self, kind: type[File], name: str, paths: list[Path]) -> Iterator[Finding]:
        if not paths:
            return
        for other in paths[1:]:
            message = f"{self.repo.relative(paths[0])} has the same name, {name!r}, so only one of them could be used."
            yield Finding(self.repo.relative(other), 1, 1, "duplicate-key", message, "Rename or remove one.")
        file, findings = self._form(kind, name, paths[0])
        yield from findings
        if isinstance(file, Workflow):
            breaches = self._wiring(file) or [*self._content(file), *self._copies(file)]
            yield from located(self.repo, file.document, breaches)
        elif file:
            yield from located(self.repo, file.document, self._content(file))

    def _form(self, kind: type[File], name: str, path: Path) -> _Form:
        if path not in self._forms:
            findings = self._form_findings(kind, self.repo.document(path))
            self._forms[path] = _Form(None if findings else self.repo.load(kind, name, path), findings)
        return self._forms[path]

    def _form_findings(self, kind: type[File], document: Document) -> list[Finding]:
        path = self.repo.relative(document.path)
        faults = [Finding(path, *fault.position, fault.rule, fault.message, fault.hint) for fault in document.faults]
        if faults and document.data is None:
            return faults
        for rule in FORM:
            found = [fault for fault in faults if fault.rule == rule_id(rule)]
            if found := found + located(self.repo, document, _breaches([rule], kind, document)):
                return found
        return []

    def _wiring(self, workflow: Workflow) -> list[Breach]:
        path = workflow.document.path
        if path not in self._wirings:
            self._wirings[path] = _first_broken(WIRING, workflow, self)
        return self._wirings[path]

    def _content(self, file: File) -> list[Breach]:
        warnings = [breach._replace(severity="warning") for breach in _breaches(WARNINGS, file, self)]
        return _breaches(CONTENT, file, self) + warnings

    def _broken_copy(self, child: Workflow, document: Document) -> list[Breach]:
        return _first_broken(FORM, Workflow, document) or _first_broken(WIRING, Workflow.of(child.name, document), self)

    def _copies(self, parent: Workflow, above: tuple[str, ...] = ()) -> Iterator[Breach]:
        """What a mount's overrides break in the copy. What was broken before is the child's own."""
        above = (*above, parent.name)
        for name, mount in mounts_of(parent).items():
            if not mount.overrides or mount.uses in above or not (child := self.workflow(mount.uses)):
                continue
            document = overridden(parent, mount, child)
            if not (breaches := self._broken_copy(child, document)):
                copy = Workflow.of(child.name, document)
                breaches = _breaches(CONTENT, copy, self) or list(self._copies(copy, above))
            own = [*_breaches(CONTENT, child, self), *self._copies(child, above)] if breaches else []
            for breach in breaches:
                if breach not in own:
                    inner = breach.problem.at[1:] if breach.problem.at[:1] == ("nodes",) else ()
                    message = f"In the copy of {child.name!r}: {breach.problem.message}"
                    yield breach._replace(
                        problem=replace(breach.problem, at=("nodes", name, "overrides", *inner), message=message)
                    )


def _breaches(rules: Iterable[Any], *subject: Any) -> list[Breach]:
    return [Breach(rule_id(rule), problem) for rule in rules for problem in rule.check(*subject)]


def _first_broken(rules: Iterable[Any], *subject: Any) -> list[Breach]:
    return next((found for rule in rules if (found := _breaches([rule], *subject))), [])
