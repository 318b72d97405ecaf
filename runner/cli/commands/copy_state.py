import click

from runner.cli import options
from runner.cli.output import say, say_json, table, tell


@click.command("copy-state")
@options.json_option
def command(as_json: bool) -> None:
    """Copy the state folder's SQLite ledger into the empty PostgreSQL database at CRONOGRAPH_DATABASE_URL.

    Stop the daemon first. Waiting runs, memory, seen items and pending deliveries all come along.

    It copies in one transaction, checks the row counts and the total spend, and leaves the SQLite file as it was.
    """
    from runner.runs.copy_state import copy_state

    state = options.open_ledger()
    counts = copy_state(state)
    if as_json:
        return say_json(counts)
    say(table(("TABLE", "ROWS"), [(name, f"{count:,}") for name, count in counts.items()], right=["ROWS"]))
    tell(f"\nCopied to {state.database.place}. The counts and the total spend match.")
