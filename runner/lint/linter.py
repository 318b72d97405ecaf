"""Runs the rules over a repo's files."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from runner.base.findings import Finding, Severity
from runner.lint.rules import CONTENT, FORM, WARNINGS, WIRING, rule_id
from runner.spec.document import Document
from runner.spec.file import File
from runner.spec.repo import Repo
from runner.spec.schedule import Schedule
from runner.spec.settings import Settings
from runner.spec.validation import Problem
from runner.spec.workflow import Workflow

_SILENCER = re.compile(r"#\s*cronograph:\s*ignore\[([a-z, -]+)\]")
_CURLY_VALUE = re.compile(r"[:\[,-]\s*[“‘]")


@dataclass(frozen=True)
class Structure:
    """A file that could be built and drawn, or the findings of the first rule that says it cannot."""

    file: Any = None
    findings: list[Finding] = field(default_factory=list)


class Linter:
    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self._structures: dict[Path, Structure] = {}

    @functools.cached_property
    def settings(self) -> Settings | None:
        paths = self.repo.settings_paths
        settings: Settings | None = self._structure(Settings, "cronograph", paths).file if paths else Settings()
        return settings

    def workflow(self, name: str) -> Workflow | None:
        paths = self.repo.workflow_paths.get(name)
        workflow: Workflow | None = self._structure(Workflow, name, paths).file if paths else None
        return workflow

    def schedule(self, name: str) -> Schedule | None:
        schedule: Schedule | None = self._structure(Schedule, name, self.repo.schedule_paths[name]).file
        return schedule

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
        return self.check(self.repo.workflow_paths, self.repo.schedule_paths)

    def _check(self, kind: type[File], name: str, paths: list[Path]) -> Iterator[Finding]:
        if not paths:
            return
        for other in paths[1:]:
            message = f"{self.repo.relative(paths[0])} has the same name, {name!r}, so only one of them could be used."
            yield Finding(self.repo.relative(other), 1, 1, "duplicate-key", message, "Rename or remove one.")
        structure = self._structure(kind, name, paths)
        yield from structure.findings
        if file := structure.file:
            for rule in CONTENT:
                yield from self._findings(file.document, rule_id(rule), rule.check(file, self))
            for rule in WARNINGS:
                yield from self._findings(file.document, rule_id(rule), rule.check(file, self), "warning")

    def _structure(self, kind: type[File], name: str, paths: list[Path]) -> Structure:
        if paths[0] not in self._structures:
            self._structures[paths[0]] = self._analyse(kind, name, self.repo.document(paths[0]))
        return self._structures[paths[0]]

    def _analyse(self, kind: type[File], name: str, document: Document) -> Structure:
        path = self.repo.relative(document.path)
        faults = [Finding(path, *fault.position, fault.rule, fault.message, fault.hint) for fault in document.faults]
        if faults and document.data is None:
            return Structure(findings=faults)
        for rule in FORM:
            found = [fault for fault in faults if fault.rule == rule_id(rule)]
            if found := found + self._findings(document, rule_id(rule), rule.check(kind, document)):
                return Structure(findings=found)
        file = self.repo.load(kind, name, document.path)
        for rule in WIRING if isinstance(file, Workflow) else ():
            if found := self._findings(document, rule_id(rule), rule.check(file, self)):
                return Structure(findings=found)
        return Structure(file)

    def _findings(
        self, document: Document, rule: str, problems: Iterable[Problem], severity: Severity = "error"
    ) -> list[Finding]:
        findings = []
        for problem in problems:
            line, column = document.locate(problem.at, key=problem.on_key)
            source = document.line(line)
            silencer = _SILENCER.search(source)
            if severity == "warning" and silencer and rule in re.split(r"[,\s]+", silencer[1]):
                continue
            hint = problem.hint
            if _CURLY_VALUE.search(source, max(0, column - 4), column):
                hint = "YAML does not read curly quotes as quotes. Use straight ones."
            path = self.repo.relative(document.path)
            findings.append(Finding(path, line, column, rule, problem.message, hint, severity))
        return findings
