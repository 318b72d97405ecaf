"""Runs the rules over a repo's files."""

import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runner.language.document import Document
from runner.language.file import File
from runner.language.graph import reach
from runner.language.mounts import mount_at, mounted, mounts_of
from runner.language.repo import F, Repo
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.language.workflow import Workflow, in_body
from runner.lint import applying
from runner.lint.copies import Copies
from runner.lint.environments import check_everywhere
from runner.lint.findings import Finding, Violation, located, masked_finding
from runner.lint.mounting import Mounting
from runner.lint.schedule_files import ScheduleFiles
from runner.lint.type_flow import Flows

if TYPE_CHECKING:
    from runner.language.ceiling import Ceilings

_UNREAD = Problem(
    (),
    "This file is never read here.",
    "A schedule is schedules/NAME.yaml. A workflow is workflows/NAME.yaml or workflows/NAME/workflow.yaml.",
)


class Linter:
    def __init__(self, repo: Repo, *, reviewing: bool = True) -> None:
        self.repo, self.reviewing = repo, reviewing
        self.mounting = Mounting(self.declared)
        self.flows = Flows(self.mounted)
        self._copies = Copies(self)
        self._schedules = ScheduleFiles(self, self._form_findings)
        self._forms: dict[Path, tuple[Any, list[Finding]]] = {}
        self._wirings: dict[str, list[Violation]] = {}
        self._drawable: dict[int, tuple[Workflow, bool]] = {}
        self._findings: dict[str, list[Finding]] = {}

    def under(self, environment: str | None) -> "Linter":
        repo = self.repo.under(environment)
        if repo is self.repo:
            return self
        other = Linter(repo, reviewing=self.reviewing)
        other._schedules.of_files = self._schedules.of_files
        return other

    @functools.cached_property
    def settings(self) -> Settings | None:
        paths = self.repo.settings_paths
        return self._form(Settings, "cronograph", paths[0])[0] if paths else Settings()

    @functools.cached_property
    def ceilings(self) -> "Ceilings":
        from runner.language.ceiling import Ceilings

        return Ceilings(self.settings or Settings(), self.mounted)

    @functools.cached_property
    def copies_of(self) -> dict[str, list[Workflow]]:
        found: dict[str, list[Workflow]] = {}
        known, pending = set(), list(filter(None, map(self.workflow, self.repo.workflow_paths)))
        for parent in pending:
            for name, mount in mounts_of(parent).items():
                if mount.overrides and (copy := self.mounted(parent, name)) and id(copy) not in known:
                    known.add(id(copy))
                    pending.append(copy)
                    found.setdefault(copy.name, []).append(copy)
        return found

    def declared(self, name: str) -> Workflow | None:
        paths = self.repo.workflow_paths.get(name)
        return self._form(Workflow, name, paths[0])[0] if paths else None

    def workflow(self, name: str) -> Workflow | None:
        workflow = self.declared(name)
        return workflow if workflow and not self._wiring(workflow) else None

    def schedule(self, name: str) -> Schedule | None:
        return self._schedules.schedule(name)

    def mounted(self, parent: Workflow, name: str) -> Workflow | None:
        if body := parent.bodies.get(name):
            if id(body) not in self._drawable:
                wiring = applying.rules_of(self.repo.registry, "wiring")
                self._drawable[id(body)] = (body, not applying.first_broken(wiring, body, self))
            return body if self._drawable[id(body)][1] else None
        mount = mount_at(parent, name)
        child = self.workflow(mount.uses)
        if not child or self.mounting.leads_back(parent.name, child.name):
            return None
        if mount.overrides and (
            mount.overrides.keys() - child.nodes.keys() or self._copies.undrawable(parent, name, child)
        ):
            return None
        return mounted(self.repo, parent, name)

    def with_mounts(self, names: Iterable[str]) -> set[str]:
        """These workflows and all that they mount, at any depth."""
        return reach(names, self.mounting.used_by) & self.repo.workflow_paths.keys()

    def check(self, workflows: Iterable[str], schedules: Iterable[str], unread: Iterable[Path] = ()) -> list[Finding]:
        """The settings and these files. In a review, the workflows' tests and evals too."""
        repo = self.repo
        found = list(self._check(Settings, "cronograph", repo.settings_paths, self._violations))
        if found and repo.registry.faults:
            return sorted(found)  # each use of a missing plugin's kinds would be blamed too
        for name in workflows:
            found += self._of_workflow(name)
            found += self._of_case_files(name) if self.reviewing else ()
        found += self._schedules.check(schedules, self._violations)
        for path in unread:
            found += located(repo, repo.document(path), [Violation("unused", _UNREAD, "warning")])
        return sorted(set(found))

    def check_all(self) -> list[Finding]:
        return check_everywhere(self, self.repo.workflow_paths, self.repo.schedule_paths, self.repo.unread_files())

    def _of_workflow(self, name: str) -> list[Finding]:
        if name not in self._findings:
            self._findings[name] = list(self._check(Workflow, name, self.repo.workflow_paths[name], self._violations))
        return self._findings[name]

    def _of_case_files(self, name: str) -> Iterator[Finding]:
        for stem in ("tests", "eval"):
            if paths := self.repo.case_files(name, stem):
                from runner.lint.case_files import KINDS, check

                yield from self._check(KINDS[stem], name, paths, lambda file: check(file, self._clean(name), self))

    def _clean(self, name: str) -> Workflow | None:
        """The workflow, if neither it nor any that it mounts has an error."""
        errors = (
            one for used in self.with_mounts([name]) for one in self._of_workflow(used) if one.severity == "error"
        )
        return None if any(errors) else self.declared(name)

    def _check(
        self, kind: type[File], name: str, paths: list[Path], rules: Callable[[Any], list[Violation]]
    ) -> Iterator[Finding]:
        for other in paths[1:]:
            message = f"{self.repo.relative(paths[0])} has the same name, {name!r}, so only one of them could be used."
            yield Finding(self.repo.relative(other), 1, 1, "duplicate-key", message, "Rename or remove one.")
        if paths:
            file, findings = self._form(kind, name, paths[0])
            yield from located(self.repo, file.document, rules(file)) if file else findings

    def _form(self, kind: type[F], name: str, path: Path) -> tuple[F | None, list[Finding]]:
        """A file that fits its schema, or the findings of the first rule that says it does not."""
        if path not in self._forms:
            file, document = None, self.repo.document(path)
            if not (findings := self._form_findings(kind, document)):
                file = self.repo.load(kind, name, path)
                findings = located(self.repo, file.document, applying.field_violations(file))
            self._forms[path] = (None if findings else file, findings)
        return self._forms[path]

    def _form_findings(self, kind: type[File], document: Document) -> list[Finding]:
        faults = [
            masked_finding(Finding(self.repo.relative(document.path), *f.position, f.rule, f.message, f.hint), document)
            for f in document.faults
        ]
        if faults and document.data is None:
            return faults
        for name, rule in applying.rules_of(self.repo.registry, "form").items():
            found = [fault for fault in faults if fault.rule == name]
            if found := found + located(self.repo, document, applying.violations({name: rule}, kind, document, self)):
                return found
        return []

    def _wiring(self, workflow: Workflow) -> list[Violation]:
        if workflow.name not in self._wirings:
            rules = applying.rules_of(self.repo.registry, "wiring")
            too_many = self._copies.too_many(workflow)
            self._wirings[workflow.name] = too_many or applying.first_broken(rules, workflow, self)
        return self._wirings[workflow.name]

    def _violations(self, file: File) -> list[Violation]:
        if not isinstance(file, Workflow):
            return applying.violations(applying.rules_named("unknown-node"), file, self) or self._content(file)
        if too_many := self._copies.too_many(file):
            return too_many
        own = self._wiring(file) or self._content(file)
        told = {(violation.rule, violation.problem.at) for violation in own}
        copied = [one for one in self._copied(file) if (one.rule, one.problem.at) not in told]
        return applying.without_cascade(own + copied, self.repo.registry)

    def _copied(self, workflow: Workflow) -> Iterator[Violation]:
        yield from self._copies.check(workflow, mounts_of(workflow))
        for name, body in workflow.bodies.items():
            found = self._copied(body)
            yield from (one._replace(problem=moved) for one in found if (moved := in_body(name, one.problem)))

    def _content(self, file: File) -> list[Violation]:
        return applying.violations(applying.rules_of(self.repo.registry, "content", "warning"), file, self)
