"""What the linter reports, and how a rule's problem at a key path becomes a finding at a line."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from runner.language.document import Document
from runner.language.repo import Repo
from runner.language.validation import Problem
from runner.lint.credentials import LONGEST_SHOWN, masked

Severity = Literal["error", "warning"]
_SILENCER = re.compile(r"#\s*cronograph:\s*ignore\[([a-z, -]+)\]")
_CURLY_VALUE = re.compile(r"[:\[,-]\s*[“‘]")


@dataclass(frozen=True, order=True)
class Finding:
    path: str
    line: int
    column: int
    rule: str
    message: str
    hint: str = ""
    severity: Severity = "error"


class Violation(NamedTuple):
    rule: str
    problem: Problem
    severity: Severity = "error"


def located(repo: Repo, document: Document, violations: Iterable[Violation]) -> list[Finding]:
    findings = []
    for rule, problem, severity in violations:
        line, column = document.locate(problem.at, key=problem.on_key) if problem.at else (1, 1)
        source = document.line(line)
        silencer = _SILENCER.search(source)
        if severity == "warning" and silencer and rule in re.split(r"[,\s]+", silencer[1]):
            continue
        hint = problem.hint
        if _CURLY_VALUE.search(source, max(0, column - 4), column):
            hint = "YAML does not read curly quotes as quotes. Use straight ones."
        finding = Finding(repo.relative(document.path), line, column, rule, problem.message, hint, severity)
        findings.append(masked_finding(finding, document))
    return findings


def masked_finding(finding: Finding, document: Document) -> Finding:
    message, hint = (masked(text[:LONGEST_SHOWN], document) for text in (finding.message, finding.hint))
    return replace(finding, message=message, hint=hint)
