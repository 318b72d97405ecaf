import click

from runner.cli import completion, options
from runner.cli.output import say, say_json
from runner.content.values import plural
from runner.security.secrets import redact


@click.command("doctor")
@click.argument("names", metavar="[SCHEDULE]...", nargs=-1, shell_complete=completion.schedules)
@click.option("--send", is_flag=True, help="Also send a test message to each webhook and notify target.")
@options.json_option
def command(names: tuple[str, ...], send: bool, as_json: bool) -> None:
    """Check the keys, models, sources, targets and database that schedules need. It spends nothing.

    By default it checks the enabled schedules, or every workflow if there are none.

    It reads each source once, and marks nothing as seen. It tries the key of OpenAI, Anthropic and compatible servers
    by asking for their list of models. Without --send, it checks only that a target's address is well formed.
    """
    from runner.doctor.checks import examine

    repo = options.open_repo()
    for name in names:
        repo.schedule_path(name)
    results = []
    for result in examine(options.open_state(), repo, names, really_send=send):
        if (told := redact(vars(result))) not in results:
            results.append(told)
            if not as_json:
                say("{status:<7}  {area:<8}  {subject}: {message}".format(**told))
    errors, warnings = (sum(result["status"] == status for result in results) for status in ("error", "warning"))
    if as_json:
        say_json(results)
    else:
        say(f"\n{plural(errors, 'error')} and {plural(warnings, 'warning')}.")
    click.get_current_context().exit(1 if errors else 0)
