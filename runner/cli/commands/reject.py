from pathlib import Path

import click

from runner.cli.answering import answer_here, node_option
from runner.cli.options import json_option, script_option


@click.command("reject")
@click.argument("run_id", metavar="ID")
@click.option("--note", default="", help="What must change. The node that wrote the draft sees it.")
@node_option
@script_option
@json_option
def command(run_id: str, note: str, node: str | None, script: Path | None, as_json: bool) -> None:
    """Reject the draft or tool call that a run is waiting on, and continue the run in this process."""
    answer_here(run_id, approved=False, note=note, node=node, script=script, as_json=as_json)
