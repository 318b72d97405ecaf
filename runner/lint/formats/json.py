"""A list of findings for programs. Paths start at the repo's root, and lines and columns count from 1."""

import json

from runner.language.repo import Repo
from runner.lint.findings import Finding

_KEYS = ("rule", "severity", "path", "line", "column", "message", "hint")


def render(findings: list[Finding], repo: Repo) -> str:
    return json.dumps([{key: getattr(finding, key) for key in _KEYS} for finding in findings], indent=2) + "\n"
