from collections.abc import Callable
from typing import Any

import click

from runner.cli.options import json_option, open_ledger
from runner.cli.output import say, say_json, table, tell
from runner.content.values import plural, shorten
from runner.core.errors import Refused
from runner.ledger import memory_listing


@click.group("memory")
def command() -> None:
    """List and forget what workflows remember."""


def _filters(function: Callable[..., None]) -> Callable[..., None]:
    function = click.option(
        "--scope", metavar="TEXT", help="Only the entries of this scope. In an agent's history, that is the thread."
    )(function)
    function = click.option(
        "--segment", metavar="NAME", help="Only the entries of this segment. In an agent's history, that is the node."
    )(function)
    return click.option("--workflow", metavar="NAME", help="Only the entries of this workflow.")(function)


@command.command("list")
@_filters
@click.option("--limit", type=click.IntRange(1, 10**9), default=50, show_default=True, help="The most entries to list.")
@json_option
def list_entries(limit: int, as_json: bool, **named: Any) -> None:
    """List entries with their facts, newest first."""
    conditions = memory_listing.matching(**named)
    with open_ledger().database.read() as connection:
        entries = memory_listing.entries(connection, conditions, limit)
    if as_json:
        return say_json(entries)
    if not entries:
        return tell("No entries match." if conditions else "Nothing is remembered yet.")
    heads = ("ID", "WHEN (UTC)", "WORKFLOW", "SEGMENT", "SCOPE", "TEXT")
    say(table(heads, [line for entry in entries for line in _lines(entry)]))


def _lines(entry: dict[str, Any]) -> list[list[str]]:
    def short(text: str, limit: int = 70) -> str:
        return shorten(" ".join(text.split()), limit)

    when, segment = entry["at"].replace("T", " ").rstrip("Z"), entry["segment"] + " (history)" * entry["history"]
    below = [
        f"{fact['since'][:10]} to {(fact['until'] or 'now')[:10]}: {short(fact['sentence'])}" for fact in entry["facts"]
    ] + ["Its facts have not been found yet."] * entry["facts_pending"]
    first = [str(entry["id"]), when, entry["workflow"], segment, short(entry["scope"], 30) or "-", short(entry["text"])]
    return [first, *([""] * 5 + [f"- {line}"] for line in below)]


@command.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, type=click.IntRange(1, 2**63 - 1))
@_filters
@json_option
def forget(ids: tuple[int, ...], as_json: bool, **named: Any) -> None:
    """Remove the entries that match all that is given, with their facts and vectors."""
    if not (conditions := memory_listing.matching(ids, **named)):
        raise click.UsageError("Say what to forget: an ID from `memory list`, --workflow, --segment or --scope.")
    with open_ledger().database.write() as connection:
        found = {entry["id"] for entry in memory_listing.entries(connection, conditions, len(ids))}
        if missing := sorted(set(ids) - found):
            message = f"No entry matches the ID {', '.join(map(str, missing))}, so nothing was forgotten."
            raise Refused(message, "`cronograph memory list` shows the IDs.")
        gone = memory_listing.forget(connection, conditions)
    if as_json:
        return say_json(gone)
    entries = "1 entry" if gone["entries"] == 1 else f"{gone['entries']:,} entries"
    say(f"Forgot {entries} and {plural(gone['facts'], 'fact')}.")
