import sys
from typing import Any

import click

from runner.cli import completion
from runner.cli.options import json_option, model_option, open_repo, script_option
from runner.content.values import Value
from runner.language.written_inputs import with_pairs


@click.command("run")
@click.argument("name", shell_complete=completion.workflows)
@click.argument("text", required=False)
@click.option("--input", "pairs", metavar="K=V", multiple=True, help="An input. Lists and objects are JSON.")
@model_option
@click.option("--thread", metavar="ID", help="The conversation that agents with `history` continue.")
@click.option("--stream", is_flag=True, help="Show nodes and replies as they come. With --json, as JSON lines.")
@script_option
@json_option
def command(
    name: str, text: str | None, pairs: tuple[str, ...], thread: str | None, stream: bool, **flags: Any
) -> None:
    """Run the workflow NAME from the working tree and print its answer. It delivers nothing.

    TEXT is the `text` input; - reads it from standard input.
    """
    from runner.cli.running import run_here, stream_here
    from runner.ledger.state import State
    from runner.lint.preflight import require_clean
    from runner.runs.manual import run_workflow

    repo = open_repo()
    require_clean(repo, workflows=[name])
    schemas = repo.workflow(name).inputs
    given: dict[str, Value] = {} if text is None else {"text": sys.stdin.read() if text == "-" else text}
    given = with_pairs(given, pairs, schemas)
    state = State(repo.root)
    here = stream_here if stream else run_here
    here(lambda options: run_workflow(state, repo, name, given, options, thread=thread), **flags)
