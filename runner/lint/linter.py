"""Runs the rules over a repo's files."""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from runner.language.document import Document
from runner.language.file import File
from runner.language.mounts import mount_at, mounted, mounts_of
from runner.language.repo import Repo
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.applying import breaches, first_broken, rules_named, rules_of, unfit, without_cascade
from runner.lint.copies import Copies
from runner.lint.credentials import masked_finding
from runner.lint.findings import Finding
from runner.lint.locating import Breach, located
from runner.lint.mounting import Mounting

if TYPE_CHECKING:
    from runner.language.ceiling import Ceilings

_STRAY = Problem(
    (),
    "This file is never read here.",
    "A schedule is schedules/NAME.yaml. A workflow is workflows/NAME.yaml or workflows/NAME/workflow.yaml.",
)


class _Form(NamedTuple):
    """A file that fits its schema, or the findings of the first rule that says it does not."""

    file: Any
    findings: list[Finding]


class Linter:
    def __init__(self, repo: Repo, *, reviewing: bool = True) -> None:
        self.repo, self.reviewing = repo, reviewing
        self.mounting = Mounting(self.declared)
        self._copies = Copies(self)
        self._forms: dict[Path, _Form] = {}
        self._wirings: dict[str, list[Breach]] = {}
        self._findings: dict[str, list[Finding]] = {}

    @functools.cached_property
    def settings(self) -> Settings | None:
        paths = self.repo.settings_paths
        settings: Settings | None = self._form(Settings, "cronograph", paths[0]).file if paths else Settings()
        return settings

    @functools.cached_property
    def ceilings(self) -> "Ceilings":
        from runner.language.ceiling import Ceilings

        return Ceilings(self.settings or Settings(), self.mounted)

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
        return self.mounting.below(names) & self.repo.workflow_paths.keys()

    def check(self, workflows: Iterable[str], schedules: Iterable[str], strays: Iterable[Path] = ()) -> list[Finding]:
        """The settings and these files. In a review, the workflows' tests and evals too."""
        repo = self.repo
        found = list(self._check(Settings, "cronograph", repo.settings_paths))
        if found and repo.registry.faults:
            return sorted(found)  # each use of a missing plugin's kinds would be blamed too
        for name in workflows:
            found += self._of_workflow(name)
            found += self._of_case_files(name) if self.reviewing else ()
        for name in schedules:
            found += self._check(Schedule, name, repo.schedule_paths[name])
        for path in strays:
            found += located(repo, repo.document(path), [Breach("unused", _STRAY, "warning")])
        return sorted(set(found))

    def check_all(self) -> list[Finding]:
        return self.check(self.repo.workflow_paths, self.repo.schedule_paths, self.repo.strays())

    def _of_workflow(self, name: str) -> list[Finding]:
        if name not in self._findings:
            self._findings[name] = list(self._check(Workflow, name, self.repo.workflow_paths[name]))
        return self._findings[name]

    def _of_case_files(self, name: str) -> Iterator[Finding]:
        for stem in ("tests", "eval"):
            if paths := self.repo.case_files(name, stem):
                from runner.lint import case_files

                file, findings = self._form(case_files.KINDS[stem], name, paths[0])
                yield from (*self._namesakes(name, paths), *findings)
                if file:
                    yield from located(self.repo, file.document, case_files.check(file, self._clean(name), self))

    def _clean(self, name: str) -> Workflow | None:
        """The workflow, if neither it nor any that it mounts has an error."""
        errors = (
            one for used in self.with_mounts([name]) for one in self._of_workflow(used) if one.severity == "error"
        )
        return None if any(errors) else self.declared(name)

    def _check(self, kind: type[File], name: str, paths: list[Path]) -> Iterator[Finding]:
        if paths:
            file, findings = self._form(kind, name, paths[0])
            yield from (*self._namesakes(name, paths), *findings)
            if file:
                yield from located(self.repo, file.document, self._breaches(file))

    def _namesakes(self, name: str, paths: list[Path]) -> Iterator[Finding]:
        for other in paths[1:]:
            message = f"{self.repo.relative(paths[0])} has the same name, {name!r}, so only one of them could be used."
            yield Finding(self.repo.relative(other), 1, 1, "duplicate-key", message, "Rename or remove one.")

    def _form(self, kind: type[File], name: str, path: Path) -> _Form:
        if path not in self._forms:
            file, document = None, self.repo.document(path)
            if not (findings := self._form_findings(kind, document)):
                file = self.repo.load(kind, name, path)
                findings = located(self.repo, document, unfit(file))
            self._forms[path] = _Form(None if findings else file, findings)
        return self._forms[path]

    def _form_findings(self, kind: type[File], document: Document) -> list[Finding]:
        faults = [
            masked_finding(Finding(self.repo.relative(document.path), *f.position, f.rule, f.message, f.hint), document)
            for f in document.faults
        ]
        if faults and document.data is None:
            return faults
        for name, rule in rules_of(self.repo.registry, "form").items():
            found = [fault for fault in faults if fault.rule == name]
            if found := found + located(self.repo, document, breaches({name: rule}, kind, document, self)):
                return found
        return []

    def _wiring(self, workflow: Workflow) -> list[Breach]:
        if workflow.name not in self._wirings:
            rules = rules_of(self.repo.registry, "wiring")
            self._wirings[workflow.name] = self._copies.too_many(workflow) or first_broken(rules, workflow, self)
        return self._wirings[workflow.name]

    def _breaches(self, file: File) -> list[Breach]:
        if not isinstance(file, Workflow):
            return breaches(rules_named("unknown-node"), file, self) or self._content(file)
        if too_many := self._copies.too_many(file):
            return too_many
        own = self._wiring(file) or self._content(file)
        told = {(breach.rule, breach.problem.at) for breach in own}
        copied = [one for one in self._copies.check(file, mounts_of(file)) if (one.rule, one.problem.at) not in told]
        return without_cascade(own + copied, self.repo.registry)

    def _content(self, file: File) -> list[Breach]:
        warnings = rules_of(self.repo.registry, "warning").items()
        found = [Breach(name, problem, "warning") for name, rule in warnings for problem in rule.check(file, self)]
        return breaches(rules_of(self.repo.registry, "content"), file, self) + found
