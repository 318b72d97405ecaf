"""The default. Each finding is `path:line:column: message [rule]`, above the source line and a hint."""

from runner.content.text import printable
from runner.language.repo import Repo
from runner.lint.credentials import masked
from runner.lint.findings import Finding

_WIDTH = 120
_LONGEST_SECRET = 2000


def render(findings: list[Finding], repo: Repo) -> str:
    secret_lines = {(finding.path, finding.line) for finding in findings if finding.rule == "secret"}
    return "\n".join(_block(finding, repo, (finding.path, finding.line) in secret_lines) for finding in findings)


def _block(finding: Finding, repo: Repo, holds_secret: bool) -> str:
    label = "warning: " if finding.severity == "warning" else ""
    lines = [f"{finding.path}:{finding.line}:{finding.column}: {label}{finding.message} [{finding.rule}]"]
    margin = " " * len(str(finding.line))
    document = repo.document(repo.root / finding.path)
    source = document.line(finding.line)
    if source.strip() and not holds_secret:  # a CI log is more public than the file
        start = max(0, finding.column - _WIDTH // 2) if len(source) > _WIDTH else 0
        before = max(0, start - _LONGEST_SECRET)
        shown = masked(source[before : start + _WIDTH], document)[start - before :]
        lines.append(f"  {finding.line} | {shown}")
        lines.append(f"  {margin} | {' ' * (finding.column - 1 - start)}^")
    if finding.hint:
        lines.append(f"  {margin} = {finding.hint}")
    # A name with a line break in it must not start a line of its own, which a CI runner would obey.
    return "".join(printable(line.replace("\t", " ")).replace("\n", "\\n") + "\n" for line in lines)
