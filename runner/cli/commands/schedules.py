import itertools
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from runner.base.cron import slots
from runner.base.times import iso, now
from runner.base.values import dollars
from runner.cli import options
from runner.cli.output import say, say_json, table, tell
from runner.lint.gate import require_clean


@click.group("schedules")
def command() -> None:
    """List, preview and trigger schedules."""


@command.command("list")
@options.json_option
def list_schedules(as_json: bool) -> None:
    """List the schedules, with when each fires, its last result and this month's spend."""
    from runner.runs.overview import overview

    repo = options.open_repo()
    require_clean(repo, schedules=repo.schedule_paths)
    rows = overview(options.open_state(), repo)
    if as_json:
        return say_json([row.as_json() for row in rows])
    if not rows:
        return tell("No schedules yet. Each is a file in schedules/.")
    heads = ("SCHEDULE", "WORKFLOW", "WHEN", "NEXT", "LAST RESULT", "THIS MONTH")
    say(table(heads, [_line(row) for row in rows], right=heads[-1:]))


def _line(row: Any) -> list[str]:
    upcoming = f"{row.next:%a %d %b %H:%M}" if row.next else "paused" if row.paused else "disabled"
    spent = dollars(row.month_usd) + (
        f" of {dollars(row.month_budget_usd)}" if row.month_budget_usd is not None else ""
    )
    return [row.name, row.workflow, row.when, upcoming, row.last.status if row.last else "-", spent]


@command.command("next")
@click.argument("name")
@click.option("--after", type=options.time, metavar="TIME", help="Default: now. A time with no offset is UTC.")
@click.option("--count", type=click.IntRange(1, 100_000), default=5, show_default=True)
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
    say(timing.describe() + ("" if schedule.enabled else ", but it is disabled"))
    for slot in upcoming:
        say(f"  {slot.astimezone(zone):%a %Y-%m-%d %H:%M:%S %Z}  ({iso(slot)})")


@command.command()
@click.argument("name")
@options.model_option
@options.script_option
@options.json_option
def trigger(name: str, model: str | None, script: Path | None, as_json: bool) -> None:
    """Run the schedule NAME now, here, from the working tree, with its budget and deliveries."""
    from runner.cli.running import run_here
    from runner.runs.by_hand import trigger_schedule

    repo, state = options.open_repo(), options.open_state()
    run_here(lambda given: trigger_schedule(state, repo, name, given), script=script, as_json=as_json, model=model)
