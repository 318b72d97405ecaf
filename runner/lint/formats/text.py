"""`path:line:column: message [rule]`, over the source line."""

from runner.base.findings import Finding
from runner.base.values import printable
from runner.spec.repo import Repo

_WIDTH = 120


def render(findings: list[Finding], repo: Repo) -> str:
    return "\n".join(printable(_block(finding, repo)) for finding in findings)


def _block(finding: Finding, repo: Repo) -> str:
    label = "warning: " if finding.severity == "warning" else ""
    lines = [f"{finding.path}:{finding.line}:{finding.column}: {label}{finding.message} [{finding.rule}]"]
    margin = " " * len(str(finding.line))
    source = repo.document(repo.root / finding.path).line(finding.line).replace("\t", " ")
    if source.strip() and finding.rule != "secret":  # a CI log is more public than the file
        start = max(0, finding.column - _WIDTH // 2) if len(source) > _WIDTH else 0
        lines.append(f"  {finding.line} | {source[start : start + _WIDTH]}")
        lines.append(f"  {margin} | {' ' * (finding.column - 1 - start)}^")
    if finding.hint:
        lines.append(f"  {margin} = {finding.hint}")
    return "\n".join(lines) + "\n"
