from pathlib import Path

import click

from runner.cli.answering import answer_here, node_option
from runner.cli.options import json_option, script_option
from runner.core.files import read_prose


@click.command("approve")
@click.argument("run_id", metavar="ID")
@click.option("--edit", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Approve this text instead.")
@click.option("--note", default="", help="A note to keep in the run's record.")
@node_option
@script_option
@json_option
def command(run_id: str, edit: Path | None, note: str, node: str | None, script: Path | None, as_json: bool) -> None:
    """Approve the draft or tool call that a run is waiting on, and continue the run in this process."""
    text = read_prose(edit) if edit else None
    answer_here(run_id, approved=True, edit=text, note=note, node=node, script=script, as_json=as_json)
