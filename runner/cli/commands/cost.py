from dataclasses import asdict
from datetime import datetime

import click

from runner.cli import options
from runner.cli.output import say, say_json, table, tell
from runner.content.values import dollars, plural
from runner.ledger.costs import GROUPINGS, Spend, spend


@click.command("cost")
@click.option("--by", type=click.Choice(list(GROUPINGS)), default="schedule", show_default=True)
@click.option("--since", type=options.since, metavar="D", help="A duration such as 30d, or a date. Default: all time.")
@options.json_option
def command(by: str, since: datetime | None, as_json: bool) -> None:
    """Show what model calls cost. Days are in UTC."""
    with options.open_state().database.read() as connection:
        rows = spend(connection, by, since)
    if as_json:
        return say_json([{by if key == "name" else key: value for key, value in asdict(row).items()} for row in rows])
    if not rows:
        return tell("No model calls in that time." if since else "No model calls yet.")
    heads = (by.upper(), "RUNS", "CALLS", "TOKENS IN", "TOKENS OUT", "COST")
    lines = [[_name(row, by), f"{row.runs:,}", *_sums([row])] for row in rows]
    say(table(heads, [*lines, ["Total", "", *_sums(rows)]], right=heads[1:]))
    if unpriced := sum(row.unpriced_calls for row in rows):
        tell(f"\n+? leaves out {plural(unpriced, 'call')} with no known price. Set a `price` in cronograph.yaml.")


def _name(row: Spend, by: str) -> str:
    if row.name is None:
        return "(by hand)" if by == "schedule" else "(no commit)"
    return row.name[:10] if by == "commit" else row.name


def _sums(rows: list[Spend]) -> list[str]:
    counts = [f"{sum(getattr(row, name) for row in rows):,}" for name in ("calls", "input_tokens", "output_tokens")]
    known = sum(row.known_cost_usd for row in rows)
    if any(row.unpriced_calls for row in rows):
        return [*counts, f"{dollars(known)} +?" if known else "+?"]
    return [*counts, dollars(known)]
