"""Results go to standard output, and everything else to standard error. Outside text never drives the terminal."""

import json
import sys
from collections.abc import Collection, Sequence
from typing import Any

import click

from runner.content.text import printable


def say(text: str = "") -> None:
    click.echo(printable(text))


def tell(text: str = "", colour: str | None = None) -> None:
    click.secho(printable(text), err=True, fg=colour)


def say_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))


def say_markdown(text: str) -> None:
    if not sys.stdout.isatty():
        return say(text)
    from runner.cli.markdown import print_markdown

    print_markdown(printable(text))


def table(heads: Sequence[str], rows: Sequence[Sequence[str]], right: Collection[str] = ()) -> str:
    """Plain columns, which read the same in a terminal, a pipe and a log."""
    lines = [[" ".join(cell.split()) for cell in row] for row in (heads, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligns = [str.rjust if head in right else str.ljust for head in heads]
    return "\n".join(
        "  ".join(align(cell, width) for cell, width, align in zip(line, widths, aligns, strict=True)).rstrip()
        for line in lines
    )
