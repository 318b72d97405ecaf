import os
import shlex
from importlib.util import find_spec
from pathlib import Path

import click

from runner.cli.output import say
from runner.core.errors import install_hint
from runner.language.repo import Repo
from runner.scaffold.new_repo import BRIEF, git_top, write_repo
from runner.scaffold.origin import installed_origin, named_origin


@click.command("init")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option(
    "--source",
    metavar="URL[@REV]",
    help="Where the hook and the CI job get Cronograph. Default: where this one was installed from.",
)
@click.option(
    "--ci",
    type=click.Choice(["github", "gitlab"]),
    default="github",
    show_default=True,
    help="Where changes are checked.",
)
@click.option("--host", type=click.Choice(["github"]), help="Also write a job that runs the schedules with no server.")
@click.pass_context
def command(ctx: click.Context, folder: Path, source: str | None, ci: str, host: str | None) -> None:
    """Write a working repo: settings, a brief with tests and a schedule, the pre-commit hook and the CI job.

    It never overwrites a file, so it is safe in a repo that exists.

    The brief is written only if the repo has no workflow. In a subfolder of a git repository, the hook and the job go
    to the top of that repository. If the source is an SSH URL off github.com, a folder or unknown, the job fails until
    you fill in its CRONOGRAPH_SOURCE line. After an upgrade, it names the editor schemas that are out of date.

    The job of `--host github` starts soon after each slot and again an hour later, because GitHub drops some starts. It
    starts at most four times an hour, on the default branch, and may work for 55 minutes. The repository variable
    CRONOGRAPH_ENV chooses its environment.
    """
    root = (Path(ctx.find_root().params.get("folder") or ".") / folder).resolve()
    changes = write_repo(root, installed_origin() if source is None else named_origin(source), ci, host)
    say(changes.describe(root))
    say("\nNext:")
    for line, purpose in _next_steps(root, hosted=bool(host)):
        say(f"  {line:<37} # {purpose}" if purpose else f"  {line}")
    if not find_spec("xllamacpp") and changes.files.get(root / "cronograph.yaml") == "wrote":
        say("\nThe brief needs a model: name a hosted one in cronograph.yaml, or use the embedded one.")
        say(f"That is not installed yet. {install_hint('local')}")


def _next_steps(root: Path, *, hosted: bool) -> list[tuple[str, str]]:
    steps = [] if root == Path.cwd() else [(f"cd {shlex.quote(min(os.path.relpath(root), str(root), key=len))}", "")]
    steps.append(("cronograph lint && cronograph test", "check it, with no model and no network"))
    if BRIEF in Repo(root).schedule_paths:
        steps.append(
            (f"cronograph schedules trigger {BRIEF}", "write a brief now; the embedded model is downloaded once")
        )
    if not git_top(root):
        steps.append(("git init", ""))
    return [
        *steps,
        ("pre-commit install", "lint at every commit; pre-commit is a tool of its own"),
        ("git add -A && git commit", ""),
        ("git push", "GitHub then runs the schedules")
        if hosted
        else ("cronograph daemon", "run the committed schedules"),
        ("cronograph examples list", "find more workflows to copy"),
    ]
