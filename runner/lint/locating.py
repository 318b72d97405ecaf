"""Turns what a rule says of a key path into a finding at a line."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from runner.language.document import Document
from runner.language.repo import Repo
from runner.language.validation import Problem
from runner.lint.credentials import masked_finding
from runner.lint.findings import Finding, Severity

_SILENCER = re.compile(r"#\s*cronograph:\s*ignore\[([a-z, -]+)\]")
_CURLY_VALUE = re.compile(r"[:\[,-]\s*[“‘]")


class Breach(NamedTuple):
    rule: str
    problem: Problem
    severity: Severity = "error"


def located(repo: Repo, document: Document, breaches: Iterable[Breach]) -> list[Finding]:
    findings = []
    for rule, problem, severity in breaches:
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
