import click

from runner.cli import completion
from runner.cli.options import json_option, open_repo
from runner.cli.output import say, say_json, table
from runner.language.repo import Repo
from runner.lint.preflight import require_clean
from runner.scaffold.gallery import copy_example, open_gallery


@click.group("examples")
def command() -> None:
    """List the workflows that come with Cronograph, and copy one into your repo."""


@command.command("list")
@json_option
def list_examples(as_json: bool) -> None:
    """Show each example and what it does."""
    gallery = open_gallery()
    rows = [(name, gallery.workflow(name).description.strip()) for name in gallery.workflow_paths]
    if as_json:
        return say_json([{"name": name, "description": description} for name, description in rows])
    say(table(("NAME", "DOES"), rows))


@command.command("copy")
@click.argument("name", shell_complete=completion.examples)
def copy(name: str) -> None:
    """Copy an example with its tests, skills and data, and the workflows that it mounts. It never overwrites."""
    repo = open_repo()
    say(copy_example(open_gallery(), name, repo).describe(repo.root))
    require_clean(Repo(repo.root), workflows=[name])  # the repo's policy may forbid what the example does
    say(f"\nNext: cronograph test {name}")
