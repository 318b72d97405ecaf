import itertools
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from runner.cli import completion, options
from runner.cli.output import say, say_json, table, tell
from runner.content.values import dollars, plural, shorten
from runner.core.cron import slots
from runner.core.errors import Refused
from runner.core.times import iso, now
from runner.core.user import current_user
from runner.language.repo import Repo
from runner.lint.preflight import LintFailed, require_clean

if TYPE_CHECKING:
    from runner.ledger.state import State


@click.group("schedules")
def command() -> None:
    """List, preview, trigger, pause and backfill schedules."""


@command.command("list")
@options.json_option
def list_schedules(as_json: bool) -> None:
    """List the schedules, with when each fires, its last result and this month's spend."""
    from runner.ledger import deployment
    from runner.runs.overview import overview

    state = options.open_ledger()
    with state.database.read() as connection:
        known = deployment.get(connection)
    repo = _files_to_list(state, known)
    rows = overview(state, repo)
    if as_json:
        return say_json([row.as_json() for row in rows])
    if rows:
        heads = ("SCHEDULE", "WORKFLOW", "WHEN", "NEXT", "LAST RESULT", "THIS MONTH")
        say(table(heads, [_line(row, repo) for row in rows], right=heads[-1:]))
    else:
        tell("No schedules yet. Each is a file in schedules/.")
    if acted := [(row.name, row.last_action) for row in rows if row.last_action]:
        say("\n" + "\n".join(f"{name} was {last.action} by {last.by} at {last.at}." for name, last in acted))
    if environment := state.ledger_environment():
        say(f"\nThe environment is {environment}.")
    if known and known.commit:
        say(f"\nThe daemon applied {known.commit} at {iso(known.applied)}.")
    if known and known.alive and now() - known.alive > timedelta(minutes=1):
        say(f"No daemon has run since {iso(known.alive)}.")
    if known and known.rejection:
        say(f"\nThe daemon rejected {known.tried_commit} at {iso(known.tried)}. {known.rejection}")


def _files_to_list(state: "State", known: Any) -> Repo:
    """The working tree. Where there is none, or lint rejects it, the commit that the daemon runs."""
    from runner.runs.pin import Pin

    environment = state.ledger_environment()
    try:
        repo = options.open_repo().under(environment)
        require_clean(repo, schedules=repo.schedule_paths)
    except (Refused, LintFailed) as error:
        if not known or not known.commit:
            raise
        if isinstance(error, LintFailed):
            tell("Lint rejects the working tree, so these are the schedules that the daemon runs.", "yellow")
        return Pin.of_deployment(known).files(state)
    return repo


def _line(row: Any, repo: Repo) -> list[str]:
    if row.next or row.paused or not row.enabled:
        upcoming = f"{row.next:%a %d %b %H:%M}" if row.next else "paused" if row.paused else "disabled"
    else:
        upcoming = "on an event" if repo.schedule(row.name).on else "no next slot"
    spent = dollars(row.month_usd) + (
        f" of {dollars(row.month_budget_usd)}" if row.month_budget_usd is not None else ""
    )
    return [row.name, row.workflow, row.when, upcoming, row.last.status if row.last else "-", spent]


@command.command("next")
@click.argument("name", shell_complete=completion.schedules)
@click.option(
    "--after",
    type=options.time,
    metavar="TIME",
    help="Show the times after this one, which is UTC if it has no offset. Default: now.",
)
@click.option("--count", type=click.IntRange(1, 100_000), default=5, show_default=True, help="How many times to show.")
@options.json_option
def next_slots(name: str, after: datetime | None, count: int, as_json: bool) -> None:
    """Show when the schedule NAME fires next."""
    repo = options.open_repo()
    require_clean(repo, schedules=[name])
    schedule = repo.schedule(name)
    timing, zone = schedule.timing(repo.settings), schedule.zone(repo.settings)
    upcoming = list(itertools.islice(slots(timing, after or now()), count))
    if as_json:
        return say_json([iso(slot) for slot in upcoming])
    say(schedule.when(repo.settings) + ("" if schedule.enabled else ", but it is disabled"))
    for slot in upcoming:
        say(f"  {slot.astimezone(zone):%a %Y-%m-%d %H:%M:%S %Z}  ({iso(slot)})")


@command.command()
@click.argument("name", shell_complete=completion.schedules)
@click.option("--input", "pairs", metavar="K=V", multiple=True, help="Replaces an input. Lists and objects are JSON.")
@click.option(
    "--event", type=click.File("rb"), metavar="FILE", help="A JSON file to use as `event`, or - for standard input."
)
@options.model_option
@options.script_option
@options.json_option
def trigger(name: str, pairs: tuple[str, ...], event: BinaryIO | None, **flags: Any) -> None:
    """Run the schedule NAME now, in this process, from the working tree, with its budget and deliveries.

    It makes no retries, and works on a disabled schedule. It exits 1 if the run fails, or if a delivery fails for good.
    """
    from runner.cli.running import run_here
    from runner.language.event_inputs import MOST_BYTES, read_event
    from runner.language.written_inputs import with_pairs
    from runner.runs.following import written_to_follow
    from runner.runs.manual import trigger_schedule

    repo, state = options.open_repo(), options.open_state()
    require_clean(repo, schedules=[name])
    schedule = repo.schedule(name)
    if event and not schedule.on:
        raise Refused(f"The schedule {name!r} has no `on`, so its inputs read no event.", "Use --input NAME=VALUE.")
    body = read_event(event.read(MOST_BYTES + 1)) if event else None
    given = with_pairs({}, pairs, repo.workflow(schedule.workflow).inputs)
    if not flags["as_json"] and (followers := written_to_follow(repo, name)):
        tell(f"A daemon, and not this command, starts what comes after it: {shorten(', '.join(followers), 200)}.")
    run_here(lambda here: trigger_schedule(state, repo, name, here, body, given), **flags)


@command.command()
@click.argument("name", shell_complete=completion.schedules)
def pause(name: str) -> None:
    """Stop the schedule NAME from firing, with no commit. A run under way goes on."""
    _set_paused(name, paused=True)
    tell(f"Paused {name}. Its slots leave no record until `cronograph schedules resume {name}`.")


@command.command()
@click.argument("name", shell_complete=completion.schedules)
def resume(name: str) -> None:
    """Let the schedule NAME fire again, from its next slot."""
    _set_paused(name, paused=False)
    tell(f"Resumed {name}.")


def _set_paused(name: str, *, paused: bool) -> None:
    from runner.ledger import schedules

    state = options.open_ledger()
    with state.database.write() as connection:
        if name not in schedules.every(connection):  # a daemon may know it from a remote
            Repo(state.root).schedule_path(name)
        schedules.set_paused(connection, name, paused=paused, by=current_user())


@command.command()
@click.argument("name", shell_complete=completion.schedules)
@click.option(
    "--from",
    "start",
    type=options.since,
    metavar="TIME",
    required=True,
    help="The start of the period, as a time or a duration back such as 7d.",
)
@click.option(
    "--to",
    "end",
    type=options.time,
    metavar="TIME",
    help="The end of the period. A slot at either end counts. Default: now.",
)
@click.option(
    "--limit",
    type=click.IntRange(1, 100_000),
    default=31,
    show_default=True,
    help="Run nothing if there are more slots than this.",
)
@options.script_option
@options.json_option
def backfill(name: str, start: datetime, end: datetime | None, limit: int, script: Path | None, as_json: bool) -> None:
    """Run the past slots of the schedule NAME that were skipped or have no record, in order, from the working tree.

    They are delivered, and count against its budgets. It stops at a run that fails or waits.
    """
    from runner.cli.running import exit_code, options_for_here, sum_up
    from runner.runs.admission import slots_between
    from runner.runs.manual import run_slots

    repo, state = options.open_repo(), options.open_state()
    require_clean(repo, schedules=[name])
    if not repo.schedule(name).timed:
        raise Refused(f"Only events start {name}, so it has no slots.", "Use `cronograph schedules trigger`.")
    if start > (end := min(end or now(), now())):
        raise Refused(f"--from is after {iso(end)}, where the span ends.", "Only past slots can be backfilled.")
    timing = repo.schedule(name).timing(repo.settings)
    within = slots_between(timing, start - timedelta(microseconds=1), end)
    wanted = list(itertools.islice(within, limit + 1))
    if len(wanted) > limit:
        raise Refused(f"That span holds over {limit} slots of {name}.", "Shorten it, or raise --limit.")
    done = []
    with options_for_here(script) as here:
        for record in run_slots(state, repo, name, wanted, here):
            done.append(record)
            if exit_code(record):
                break
    if as_json:
        say_json([record.as_json() for record in done])
    else:
        for record in done:
            tell(f"Slot {record.due}:")
            sum_up(record)
        tell(f"Ran {len(done)} of the {plural(len(wanted), 'slot')} in that span.")
    click.get_current_context().exit(exit_code(done[-1]) if done else 0)
