import click

from runner.spec.schemas import FILES, schema_text


@click.command("schema")
@click.argument("kind", type=click.Choice(list(FILES)), default="workflow")
def command(kind: str) -> None:
    """Print the JSON Schema of a kind of file."""
    click.echo(schema_text(kind), nl=False)
