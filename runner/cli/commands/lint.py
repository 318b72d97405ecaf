import importlib

import click

from runner.base.values import plural
from runner.cli.options import json_option, open_repo
from runner.cli.output import tell
from runner.lint.linter import Linter


@click.command("lint")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@json_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.pass_context
def command(ctx: click.Context, form: str, as_json: bool, strict: bool) -> None:
    """Check workflows, schedules and settings. It runs none of the repo's code and uses no network."""
    repo = open_repo()
    findings = Linter(repo).check_all()
    form = "json" if as_json else form
    click.echo(importlib.import_module(f"runner.lint.formats.{form}").render(findings, repo), nl=False)
    errors = sum(finding.severity == "error" for finding in findings)
    if form == "text":
        checked = f"{plural(len(repo.workflow_paths), 'workflow')} and {plural(len(repo.schedule_paths), 'schedule')}"
        found = f"{plural(errors, 'error')} and {plural(len(findings) - errors, 'warning')}"
        tell(f"\n{found} in {checked}." if findings else f"No problems in {checked}.")
    ctx.exit(1 if errors or (strict and findings) else 0)
