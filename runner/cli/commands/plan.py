import importlib

import click

from runner.cli import options
from runner.core.times import now


@click.command("plan")
@click.option("--base", "ref", required=True, metavar="REF", help="Compare with the merge base of REF and HEAD.")
@click.option("--format", "form", type=click.Choice(["text", "markdown", "json"]), default="text", show_default=True)
@options.json_option
def command(ref: str, form: str, as_json: bool) -> None:
    """Show what the working tree changes, and the most that it can cost.

    It runs none of the repo's code, uses no network, and exits 0 whatever it shows.
    """
    from runner.plan.base import checked_out
    from runner.plan.compare import make_plan
    from runner.plan.history import read_history

    repo = options.open_repo(reviewing=True)
    with checked_out(repo.root, ref) as base:
        # Finding the ledger loads `.env`, which a pull request can bring. So it comes after the last call of git.
        plan = make_plan(base, repo, read_history(repo.root), now())
    form = "json" if as_json else form
    text = importlib.import_module(f"runner.plan.formats.{form}").render(plan)
    click.echo(text if form == "text" else text.encode(), nl=False)  # a comment is UTF-8, whatever the locale
