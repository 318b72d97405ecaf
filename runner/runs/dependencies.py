"""Holds a repo's `dependencies` against this environment, before anything that needs them runs."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from runner.core.errors import CronographError
from runner.kinds.registry import imported_versions
from runner.language.mounts import family
from runner.language.repo import Repo
from runner.language.requirements import is_requirement
from runner.lint.credentials import masked

if TYPE_CHECKING:
    from runner.core.packages import Standing


class UnmetDependencies(CronographError):
    """No fault of the files: the same ones pass once the packages are there."""


def declared(repo: Repo) -> list[str]:
    """The well-formed ones, from the settings as they are written, which cannot be linted without their plugins."""
    return [text for text in _written(repo, "dependencies") if isinstance(text, str) and is_requirement(text)]


def _written(repo: Repo, key: str) -> list[Any]:
    data = repo.document(repo.settings_paths[0]).data if repo.settings_paths else None
    return listed if isinstance(data, dict) and isinstance(listed := data.get(key), list) else []


def standings(repo: Repo, *, any_version: bool = False) -> list["Standing"]:
    """With no credential in them, since lint may not have seen the file yet."""
    if not (requirements := declared(repo)):
        return []
    from runner.core.packages import standing_of

    document = repo.document(repo.settings_paths[0])
    found = (standing_of(text, imported_versions(), any_version=any_version) for text in requirements)
    return [replace(one, requirement=masked(one.requirement, document)) for one in found]


def install_hint(found: list["Standing"]) -> str:
    from runner.core.installation import command_to_meet

    if not any(one.installable and not one.met for one in found):
        return ""
    return f"To install what is missing, run: {command_to_meet([one.requirement for one in found])}"


def require_dependencies(repo: Repo, workflow: str | None = None, *, any_version: bool = False) -> None:
    """Raises UnmetDependencies, unless a `workflow` is given that can do without them.

    `any_version` is for a run that keeps older files, whose versions may rule out those that today's files need.
    """
    found = standings(repo, any_version=any_version)
    if (unmet := [one for one in found if not one.met]) and (workflow is None or _may_import(repo, workflow)):
        needs = " ".join(f"`{one.requirement}`: {one.message}" for one in unmet)
        raise UnmetDependencies(f"The `dependencies` in cronograph.yaml are not met. {needs}", install_hint(found))


def names_plugins(repo: Repo) -> bool:
    return bool(_written(repo, "plugins"))


def _may_import(repo: Repo, workflow: str) -> bool:
    return names_plugins(repo) or any(one.marked["function"] for one in family(repo, repo.workflow(workflow)))
