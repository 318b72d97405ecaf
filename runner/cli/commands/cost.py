from datetime import datetime

import click

from runner.cli import options
from runner.cli.output import say, say_json, table, tell
from runner.content.values import dollars, plural
from runner.core.errors import Refused
from runner.ledger.costs import GROUPINGS, label_of, spend
from runner.records.costs import Spend, month_span, spend_csv, spend_json


class _Grouping(click.Choice[str]):
    """One of the choices, or a label."""

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        label_of(value)
        return value


@click.command("cost")
@click.option(
    "--by",
    type=_Grouping([*GROUPINGS, "label:NAME"]),
    default="schedule",
    show_default=True,
    help="What to add the costs up by.",
)
@click.option(
    "--since",
    type=options.since,
    metavar="TIME",
    help="Count from this date, or from a duration back such as 30d. Default: all time.",
)
@click.option("--month", metavar="YYYY-MM", help="One calendar month, in UTC.")
@click.option("--format", "form", type=click.Choice(["text", "csv", "json"]), help="The format to print, if not text.")
@options.json_option
def command(by: str, since: datetime | None, month: str | None, form: str | None, as_json: bool) -> None:
    """Show what model calls cost. Days and months are in UTC.

    `+?` after an amount means that it leaves out calls with no known price. In CSV, a name that a spreadsheet would
    take for a formula, a number or a date gets an apostrophe in front.
    """
    if since and month is not None:
        raise Refused("--since and --month both choose the period.", "Give one of them.")
    if as_json and form not in (None, "json"):
        raise Refused(f"--json and --format {form} both choose the format.", "Give one of them.")
    start, end = (since, None) if month is None else month_span(month)
    with options.open_ledger().database.read() as connection:
        rows = spend(connection, by, start, end)
    if as_json or form == "json":
        return say_json(spend_json(rows, by))
    label = label_of(by)
    if form == "csv":
        say(spend_csv(rows, by).removesuffix("\n"))
    elif rows:
        heads = ((label or by).upper(), "RUNS", "CALLS", "TOKENS IN", "TOKENS OUT", "COST")
        lines = [[_name(row, by), f"{row.runs:,}", *_sums([row])] for row in rows]
        say(table(heads, [*lines, [f"Total, {month} (UTC)" if month else "Total", "", *_sums(rows)]], right=heads[1:]))
    if not rows:
        return tell("No model calls in that time." if start else "No model calls yet.")
    if label and all(row.name is None for row in rows):
        tell(f"\nNone of these runs has the label {label!r}. A run keeps the `labels` that its schedule had then.")
    if unpriced := sum(row.unpriced_calls for row in rows):
        what = "known_cost_usd" if form == "csv" else "+?"
        tell(f"\n{what} leaves out {plural(unpriced, 'call')} with no known price. Set a `price` in cronograph.yaml.")


def _name(row: Spend, by: str) -> str:
    if row.name is None:
        return "(by hand)" if by == "schedule" else f"(no {label_of(by) or by})"
    return row.name[:10] if by == "commit" else row.name


def _sums(rows: list[Spend]) -> list[str]:
    counts = [f"{sum(getattr(row, name) for row in rows):,}" for name in ("calls", "input_tokens", "output_tokens")]
    known = sum(row.known_cost_usd for row in rows)
    if any(row.unpriced_calls for row in rows):
        return [*counts, f"{dollars(known)} +?" if known else "+?"]
    return [*counts, dollars(known)]
