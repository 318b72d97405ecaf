"""SARIF 2.1.0, for code scanning. Paths start at `GITHUB_WORKSPACE`."""

import json
import os
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from runner.kinds.fields import summary_of
from runner.language.repo import Repo
from runner.lint.findings import Finding
from runner.lint.formats.github import workspace_path


def render(findings: list[Finding], repo: Repo) -> str:
    known = repo.registry.kinds("rules")
    rules = [{"id": name, "shortDescription": {"text": summary_of(rule) or name}} for name, rule in known.items()]
    run = {
        "tool": {"driver": {"name": "cronograph", "version": version("cronograph"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, repo) for finding in findings],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _result(finding: Finding, repo: Repo) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(workspace_path(finding, repo)))},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": f"{finding.message} {finding.hint}".strip()},
        "locations": [{"physicalLocation": place}],
    }
