import shutil
from pathlib import Path

import click

from runner.cli.options import json_option, model_option, open_repo, script_option
from runner.cli.output import say, say_json

_WIDTH_OF_A_PIPE = 160


@click.command("replay")
@click.argument("run_id", metavar="ID")
@model_option
@script_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    show_default=True,
    help="The format to print.",
)
@json_option
def command(run_id: str, model: str | None, script: Path | None, form: str, as_json: bool) -> None:
    """Run a past run's inputs and fetched items through the working tree, and show both results.

    The calls are paid for. It delivers nothing, changes nothing that later runs know, and exits 0 whatever it shows.

    A stricter filter applies to the recorded items, but a looser one cannot bring back what was never recorded. A new
    fetch reads its sources now. Tools and Python really run, and http nodes send nothing. A replay stops at an approval
    and shows the draft. A run that fetched items cannot be replayed once it is past its retention.
    """
    from runner.cli.running import options_for_here
    from runner.ledger.state import State
    from runner.replay.formats import as_columns, as_markdown
    from runner.replay.replaying import replay

    repo = open_repo()
    with options_for_here(script, model) as options:
        comparison = replay(State(repo.root), repo, run_id, options)
    if as_json or form == "json":
        say_json(comparison.as_json())
    elif form == "markdown":
        click.echo(as_markdown(comparison).encode())  # a comment is UTF-8, whatever the locale
    else:
        say(as_columns(comparison, shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 24)).columns))
