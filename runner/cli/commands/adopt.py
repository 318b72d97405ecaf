import click

from runner.cli import completion, options
from runner.cli.output import tell


@click.command("adopt")
@click.argument("name", shell_complete=completion.environments)
@click.option("--from", "earlier", metavar="NAME", help="The environment that has the ledger now, after a renaming.")
def command(name: str, earlier: str | None) -> None:
    """Give a ledger that was used with no environment to the environment NAME, with all its history.

    An unused ledger goes to the first environment that starts a run, runs doctor or applies a commit. With no
    environment named, commands can still read it and answer its approvals, but cannot start a run or a daemon.
    """
    from runner.core.errors import Refused
    from runner.language.repo import Repo
    from runner.ledger import ownership
    from runner.ledger.state import State

    if not name.strip():
        raise Refused("NAME is empty.", "Name an environment that cronograph.yaml declares.")
    root = options.root(needed=False)
    options.require_declared(Repo(root, name))
    database = State(root).open_unchecked()
    with database.write() as connection:
        ownership.adopt(connection, name, earlier)
    tell(f"The ledger at {database.place} now belongs to {name}. Restart its daemons with --env {name}.")
