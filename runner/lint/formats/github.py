"""Annotations for GitHub Actions, which show on the pull request's lines. Paths start at `GITHUB_WORKSPACE`."""

import os
from pathlib import Path

from runner.content.text import printable
from runner.language.repo import Repo
from runner.lint.findings import Finding


def render(findings: list[Finding], repo: Repo) -> str:
    return "".join(
        f"::{finding.severity} file={_property(workspace_path(finding, repo))},line={finding.line},"
        f"col={finding.column},title={finding.rule}::{_data(f'{finding.message} {finding.hint}'.strip())}\n"
        for finding in findings
    )


def workspace_path(finding: Finding, repo: Repo) -> str:
    """GitHub wants paths from the top of the checkout, and the repo's root may be a folder in it."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or repo.root).resolve()
    top = workspace if repo.root.is_relative_to(workspace) else repo.root
    return (repo.root / finding.path).relative_to(top).as_posix()


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
