"""Opens the tests or the eval beside a workflow."""

from pathlib import Path
from typing import TypeVar

from runner.core.errors import Refused
from runner.language.evals import Eval
from runner.language.repo import Repo
from runner.language.tests import Tests
from runner.lint.findings import Violation, located
from runner.lint.linter import Linter
from runner.lint.preflight import LintFailed, require_clean

CaseFile = TypeVar("CaseFile", Tests, Eval)


def case_file_path(repo: Repo, name: str, stem: str) -> Path:
    """Where the file is, or would be."""
    if found := repo.case_files(name, stem):
        return found[0]
    folder = repo.own_folder(name)
    return folder / f"{stem}.yaml" if folder else repo.root / "workflows" / f"{name}.{stem}.yaml"


def require_case_file(repo: Repo, name: str, stem: str) -> None:
    if not repo.case_files(name, stem):
        path = case_file_path(repo, name, stem)
        hint = f"Write {repo.relative(path)}. `cronograph schema {stem}` prints its schema."
        raise Refused(f"The workflow {name!r} has no {stem}.", hint)


def open_case_file(repo: Repo, name: str, kind: type[CaseFile]) -> CaseFile:
    """Raises CronographError unless both it and its workflow are sound."""
    stem = kind.__name__.lower()
    require_case_file(repo, name, stem)
    require_clean(repo, workflows=[name])
    paths = repo.case_files(name, stem)
    own = set(map(repo.relative, paths))
    if errors := [one for one in Linter(repo).check([name], []) if one.path in own and one.severity == "error"]:
        raise LintFailed(repo, errors)
    file = repo.load(kind, name, paths[0])
    # Lint skips this while the workflow is over its ceiling, which stops no run.
    if violations := [Violation("schema", problem) for problem in file.check_against(repo.workflow(name), repo)]:
        raise LintFailed(repo, located(repo, file.document, violations))
    return file
