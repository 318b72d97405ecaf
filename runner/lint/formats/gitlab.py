"""A Code Quality report, which GitLab shows on a merge request. Paths start at the top of the git repository."""

import hashlib
import json
from collections import Counter
from pathlib import Path

from runner.language.repo import Repo
from runner.lint.findings import Finding

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(findings: list[Finding], repo: Repo) -> str:
    top, seen, report = _top(repo.root), Counter[tuple[str, str, str]](), []
    for finding in findings:
        path = (repo.root / finding.path).relative_to(top).as_posix()
        # GitLab shows one finding for each fingerprint, and calls it new if that changes. So no line is in it.
        seen[same := (path, finding.rule, finding.message)] += 1
        report.append(
            {
                "description": f"{finding.message} {finding.hint}".strip(),
                "check_name": finding.rule,
                "fingerprint": hashlib.sha256(json.dumps([*same, seen[same]]).encode()).hexdigest(),
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": path, "lines": {"begin": finding.line}},
            }
        )
    return json.dumps(report, indent=2) + "\n"


def _top(root: Path) -> Path:
    """GitLab wants paths from the top of the git repository, and the root may be a folder in it."""
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
