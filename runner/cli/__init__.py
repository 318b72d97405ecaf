"""The command line: a file per command, imported only when it is used, and one error boundary."""

import atexit
import gc
import importlib
import os
import sys
from typing import Any

import click

from runner.cli.environment_flag import env_option, with_env_option

_OBJECTS_BEFORE_COLLECTING = 700_000  # more than the imports of a run make
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
# The summaries are here so that --help or a Tab imports no command.
COMMANDS = {
    "init": "Write a working repo.",
    "examples": "List and copy example workflows.",
    "lint": "Check workflows, schedules and settings.",
    "graph": "Draw a workflow.",
    "plan": "Show what a change does and can cost.",
    "run": "Run a workflow from the working tree.",
    "test": "Run workflows' tests offline.",
    "eval": "Grade a workflow on a real model.",
    "replay": "Put a past run through the working tree, and compare.",
    "approve": "Approve what a run is waiting on.",
    "reject": "Reject what a run is waiting on, with a note.",
    "runs": "List, inspect, cancel and retry runs.",
    "feedback": "List what readers marked, and make eval cases of it.",
    "memory": "List and forget what workflows remember.",
    "cost": "Show what was spent.",
    "schedules": "List, preview, trigger, pause and backfill schedules.",
    "daemon": "Run the committed schedules.",
    "doctor": "Check keys, models, sources, targets and the database.",
    "mcp": "Serve a coding assistant over the Model Context Protocol.",
    "copy-state": "Copy the SQLite ledger into PostgreSQL.",
    "adopt": "Give the ledger to an environment.",
    "schema": "Print a JSON Schema.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.commands.{cmd_name.replace('-', '_')}").command
        return with_env_option(command)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.exceptions.NoSuchCommand:
            raise click.exceptions.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx) from None

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        commands = [CompletionItem(name, help=does) for name, does in COMMANDS.items() if name.startswith(incomplete)]
        return commands + click.Command.shell_complete(self, ctx, incomplete)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if os.environ.get("CRONOGRAPH_DEBUG"):
                raise
            ctx.exit(_report(error))


def _report(error: Exception) -> int:
    from runner.content.text import printable
    from runner.core.disk import no_room_hint
    from runner.core.errors import CronographError
    from runner.security.secrets import redact, redact_error

    if not isinstance(error, CronographError):
        hint = (
            no_room_hint(error)
            if isinstance(error, OSError)
            else "This is a bug. CRONOGRAPH_DEBUG=1 shows where it happened."
        )
        error = CronographError(f"{type(error).__name__}: {redact_error(str(error))}", hint)
    click.echo(printable(redact(f"Error: {error.message}\n{error.hint}".rstrip())), err=True)
    return error.exit_code


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False), help="The repo's root.")
@env_option
@click.version_option(package_name="cronograph", prog_name="cronograph")
def cronograph(folder: str | None) -> None:
    """LLM workflows as YAML in git: linted, priced in the pull request, and run on cron.

    A command works on the nearest folder, going up, that holds `cronograph.yaml` or `workflows/`. Results go to
    standard output. Progress, warnings and logs go to standard error.
    """


def _collect_more_often(*_: object) -> None:
    if gc.get_threshold()[0] == _OBJECTS_BEFORE_COLLECTING:  # else the command has set its own
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def main() -> None:
    # Imports and parsed files live until the process exits. Searching them for garbage was a third of a short run.
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    gc.callbacks.append(_collect_more_often)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    cronograph(prog_name="cronograph")
