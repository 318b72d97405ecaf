from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import click
import sqlalchemy as sa

from runner.cli import completion, options
from runner.cli.output import say, say_json, table, tell
from runner.content.values import plural, shorten
from runner.ledger import feedback
from runner.records.feedback import GROUPINGS, OPINIONS, Grouping, Mark

_Function = Callable[..., None]
_mark_option = click.option("--mark", type=click.Choice(OPINIONS), help="Only marks of this kind.")


def _filters(function: _Function) -> _Function:
    for option in (
        options.json_option,
        click.option(
            "--since",
            type=options.since,
            metavar="TIME",
            help="Only marks since this time, or since a duration back such as 7d.",
        ),
        click.option(
            "--commit", metavar="SHA", help="Only the stories of this commit. The start of its SHA is enough."
        ),
        click.option("--source", metavar="NAME", help="Only the stories of this source."),
        click.option(
            "--workflow", metavar="NAME", shell_complete=completion.workflows, help="Only the stories of this workflow."
        ),
        click.option(
            "--schedule", metavar="NAME", shell_complete=completion.schedules, help="Only the stories of this schedule."
        ),
    ):
        function = option(function)
    return function


def _listing(function: _Function) -> _Function:
    function = click.option(
        "--by", type=click.Choice(GROUPINGS), help="Count the marks in groups, in place of listing them."
    )(function)
    function = click.option(
        "--limit", type=click.IntRange(1, 10**9), default=50, show_default=True, help="The most marks to list."
    )(function)
    return _filters(_mark_option(function))


@click.group("feedback", invoke_without_command=True)
@_listing
@click.pass_context
def command(ctx: click.Context, /, **flags: Any) -> None:
    """List what readers marked useful or wrong, and turn wrong stories into eval cases."""
    if not ctx.invoked_subcommand:
        _list(**flags)
    elif any(ctx.get_parameter_source(name) == click.core.ParameterSource.COMMANDLINE for name in flags):
        raise click.UsageError(f"Put the options after `{ctx.invoked_subcommand}`.")


@command.command("list")
@_listing
def list_marks(**flags: Any) -> None:
    """List the marks, newest first. `feedback` alone does the same."""
    _list(**flags)


def _list(limit: int, by: Grouping | None, as_json: bool, **named: Any) -> None:
    conditions = feedback.matching(**named)
    with options.open_ledger().database.read() as connection:
        totals = feedback.totals(connection, by, conditions, limit) if by else []
        marks = [] if by else feedback.find(connection, conditions, limit)
    if as_json:
        say_json(totals or [asdict(mark) for mark in marks])
    elif by and totals:
        rows = [[row[by] or "-", *(f"{row[opinion]:,}" for opinion in OPINIONS)] for row in totals]
        say(table((by.upper(), "USEFUL", "WRONG"), rows, right=("USEFUL", "WRONG")))
    elif marks:
        heads = ("ID", "WHEN (UTC)", "MARK", "SCHEDULE", "SOURCE", "COMMIT", "RUN", "STORY")
        say(table(heads, [line for mark in marks for line in _lines(mark)]))
    else:
        tell("No marks match." if conditions else "No marks yet. `feedback: true` on a schedule asks its readers.")


def _lines(mark: Mark) -> list[list[str]]:
    when, commit = mark.at.replace("T", " ").rstrip("Z"), (mark.commit or "-")[:7]
    first = [mark.id, when, mark.mark, mark.schedule, shorten(mark.source, 30) or "-", commit, mark.run]
    return [
        [*first, shorten(mark.title, 60)],
        *([""] * len(first) + [f"- {shorten(note, 100)}"] for note in mark.notes),
    ]


def _whole(connection: sa.Connection, ids: tuple[str, ...]) -> list[str]:
    return [feedback.whole_id(connection, start) for start in ids]


@command.command("to-eval")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@_filters
def to_eval(ids: tuple[str, ...], as_json: bool, **named: Any) -> None:
    """Add the stories that were marked wrong to their workflows' eval files.

    A story is never added twice. One is skipped if no fetch node gave its text, or if the workflow no longer fits it.
    """
    from runner.evals.from_feedback import add_to_evals, wrong_cases

    repo = options.open_repo()
    with options.open_ledger().database.read() as connection:
        conditions = feedback.matching(ids=_whole(connection, ids), **named)
        wanted = wrong_cases(connection, conditions)
    results = []
    for result in add_to_evals(repo, wanted):
        results.append(result)
        if not as_json and result.status != "present":
            story = f"{result.id} ({shorten(result.title, 60)})"
            say(f"Added {story} to {result.file}." if result.file else f"Skipped {story}. {result.reason}")
    if as_json:
        return say_json([asdict(result) for result in results])
    if present := sum(result.status == "present" for result in results):
        say(f"{plural(present, 'case')} {'was' if present == 1 else 'were'} there already.")
    for name in dict.fromkeys(result.workflow for result in results if result.status == "added"):
        tell(f"Readers wrote part of this, so read it before you commit. Then run `cronograph eval {name}`.")
    if not results:
        tell("No story that matches is marked wrong." if conditions else "No story is marked wrong.")


@command.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@_mark_option
@options.json_option
def forget(ids: tuple[str, ...], mark: str | None, as_json: bool) -> None:
    """Remove the marks of these stories, with their notes.

    A marked story and its source text are kept until you forget it, whatever the retention.
    """
    with options.open_ledger().database.write() as connection:
        gone = feedback.forget(connection, _whole(connection, ids), mark)
    return say_json({"marks": gone}) if as_json else say(f"Forgot {plural(gone, 'mark')}.")
