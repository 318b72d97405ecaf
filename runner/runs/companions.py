"""Opens the tests or the eval beside a workflow."""

from typing import TypeVar

from runner.base.errors import Refused
from runner.lint.gate import LintFailed, require_clean
from runner.lint.linter import Linter
from runner.lint.locating import Breach, located
from runner.spec.evals import Eval
from runner.spec.repo import Repo
from runner.spec.tests import Tests

Companion = TypeVar("Companion", Tests, Eval)


def require_companion(repo: Repo, name: str, stem: str) -> None:
    if not repo.companions(name, stem):
        folder = repo.own_folder(name)
        path = folder / f"{stem}.yaml" if folder else repo.root / "workflows" / f"{name}.{stem}.yaml"
        hint = f"Write {repo.relative(path)}. `cronograph schema {stem}` prints its schema."
        raise Refused(f"The workflow {name!r} has no {stem}.", hint)


def open_companion(repo: Repo, name: str, kind: type[Companion]) -> Companion:
    """Raises CronographError unless both it and its workflow are sound."""
    stem = kind.__name__.lower()
    require_companion(repo, name, stem)
    require_clean(repo, workflows=[name])
    paths = repo.companions(name, stem)
    own = set(map(repo.relative, paths))
    if errors := [one for one in Linter(repo).check([name], []) if one.path in own and one.severity == "error"]:
        raise LintFailed(repo, errors)
    file = repo.load(kind, name, paths[0])
    # Lint skips this while the workflow is over its ceiling, which stops no run.
    if breaches := [Breach("schema", problem) for problem in file.check_against(repo.workflow(name), repo)]:
        raise LintFailed(repo, located(repo, file.document, breaches))
    return file
