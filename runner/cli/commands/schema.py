import click

from runner.cli.options import root
from runner.language.repo import Repo
from runner.language.schemas import FILES, schema_text


@click.command("schema")
@click.argument("kind", type=click.Choice(list(FILES)), default="workflow")
def command(kind: str) -> None:
    """Print the JSON Schema of a kind of file, with the kinds of the repo's plugins."""
    registry = Repo(root(anywhere=True)).registry
    for fault in registry.faults.values():
        raise fault
    click.echo(schema_text(kind, registry), nl=False)
