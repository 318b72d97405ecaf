import click

from runner.base.errors import CronographError
from runner.cli import options
from runner.daemon.logs import log, log_as_json


@click.command("daemon")
@click.option(
    "--poll", type=options.duration, default="30s", show_default=True, help="How often to look for a new commit."
)
@click.pass_context
def command(ctx: click.Context, poll: int) -> None:
    """Run the schedules that are committed at HEAD. It logs JSON lines to standard error."""
    log_as_json()
    from runner.daemon.main import Daemon

    try:
        Daemon(options.open_state(), poll).serve()
    except CronographError as error:
        log.error("daemon.refused", error=str(error))
        ctx.exit(error.exit_code)
