from typing import Literal

import click

from runner.cli import completion, options
from runner.lint.linter import Linter
from runner.lint.preflight import LintFailed
from runner.render import draw


@click.command("graph")
@click.argument("name", shell_complete=completion.workflows)
@click.option(
    "--format",
    "form",
    type=click.Choice(["mermaid", "svg"]),
    default="mermaid",
    show_default=True,
    help="The format to print.",
)
def command(name: str, form: Literal["mermaid", "svg"]) -> None:
    """Draw the workflow NAME, with its ports, loops, tools, skills and mounts.

    It runs none of the repo's code and uses no network.

    Inputs, fetches and outputs are rounded boxes. A node that picks a branch is a hexagon, and a mount has double
    sides. A dotted arrow closes a loop. A workflow with broken wiring is not drawn, and the command exits 1.
    """
    repo = options.open_repo()
    path, linter = repo.relative(repo.workflow_path(name)), Linter(repo)
    if not (workflow := linter.workflow(name)):
        raise LintFailed(repo, [finding for finding in linter.check([name], []) if finding.path == path])
    click.echo(draw(workflow, form).encode(), nl=False)  # UTF-8, whatever the locale
