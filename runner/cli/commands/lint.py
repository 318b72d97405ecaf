import importlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from runner.core.errors import Refused

if TYPE_CHECKING:
    from runner.lint.linter import Linter


@click.command("lint")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH...]")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "gitlab", "sarif"]),
    default="text",
    help="The format to print.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.pass_context
def command(ctx: click.Context, paths: tuple[Path, ...], form: str, as_json: bool, strict: bool) -> None:
    """Check workflows, schedules, settings and tests: all of them, or these paths and what depends on them.

    It checks every environment, runs none of the repo's code and uses no network.

    A path may be a folder, or a file that was deleted. Naming cronograph.yaml checks everything.
    """
    from runner.cli import options
    from runner.cli.output import tell
    from runner.content.values import plural
    from runner.core.environment import chosen_environment
    from runner.language.repo import Repo, find_root
    from runner.lint.environments import check_everywhere
    from runner.lint.linter import Linter

    named_root = ctx.find_root().params.get("folder")
    repo = Repo(find_root(_absolute(paths[0])) if paths and not named_root else options.root())
    repo.under(chosen_environment(None)).require_environment()
    linter = Linter(repo)
    workflows, schedules = set(repo.workflow_paths), set(repo.schedule_paths)
    unread = repo.unread_files()
    if paths:
        from runner.lint.selection import select

        named = [_in_repo(path, linter) for path in paths]
        workflows, schedules = select(linter, named)
        unread = [path for path in unread if not {path, *path.parents}.isdisjoint(named)]
    findings = check_everywhere(linter, workflows, schedules, unread)
    form = "json" if as_json else form
    click.echo(importlib.import_module(f"runner.lint.formats.{form}").render(findings, repo), nl=False)
    errors = sum(finding.severity == "error" for finding in findings)
    if form in ("text", "github"):
        checked = f"{plural(len(workflows), 'workflow')} and {plural(len(schedules), 'schedule')}"
        found = f"{plural(errors, 'error')} and {plural(len(findings) - errors, 'warning')}"
        tell(f"\n{found} in {checked}." if findings else f"No problems in {checked}.")
    ctx.exit(1 if errors or (strict and findings) else 0)


def _absolute(path: Path) -> Path:
    """A link is left as it is, since that is the name by which a workflow knows it."""
    whole = Path(os.path.abspath(path))  # noqa: PTH100
    return whole.parent.resolve() / whole.name


def _in_repo(path: Path, linter: "Linter") -> Path:
    """From the current folder if that is in the repo, else from its root. A deleted file counts if git knew it."""
    repo, here = linter.repo, _absolute(path)
    found = here if here.is_relative_to(repo.root) else _absolute(repo.root / path)
    if not found.is_relative_to(repo.root):
        raise Refused(f"{path} is not in the repo at {repo.root}.", "Lint each repo on its own.")
    if not os.path.lexists(found):
        from runner.git.program import GitError, git
        from runner.lint.selection import select

        try:
            known = git(repo.root, "log", "-1", "--format=%H", "--", f":(literal){found}")
        except GitError:
            known = ""
        if not known and not any(select(linter, [found])):
            raise Refused(f"There is no {path}, and nothing refers to it.")
    return found
