"""The page of commands."""

import inspect
import re
from collections.abc import Iterator

import click

from runner.cli import COMMANDS, completion, cronograph, exit_codes
from runner.core.variables import VARIABLES
from runner.ledger import home
from runner.plan import costs
from runner.security import secrets
from scripts.reference.docstrings import below_summary
from scripts.reference.markdown import anchor, code, fenced, page, table


def write() -> str:
    summaries = ((f"[`{name}`]({anchor(name)})", summary) for name, summary in COMMANDS.items())
    blocks = [_help(cronograph), table(("Command", "What it does"), summaries)]
    blocks += ["## Options of all commands", "Give these before the command. `--env` may also follow it."]
    blocks += [_options(cronograph)]
    for name, command in list(every_command())[1:]:
        pieces = command.collect_usage_pieces(click.Context(command))
        blocks += [f"{'#' * (2 + name.count(' '))} `{name}`", fenced("text", " ".join(["cronograph", name, *pieces]))]
        blocks += [_help(command), _options(command, "--env")]
    blocks += [
        "## How a plan counts cost",
        below_summary(costs),
        "## Exit codes",
        table(("Code", "Meaning"), ((str(number), text) for number, text in exit_codes.MEANINGS.items())),
        "## Environment variables",
        "Each model provider also reads [variables of its own](providers.md).",
        table(("Variable", "Meaning"), ((f"`{name}`", meaning) for name, meaning in VARIABLES.items())),
        "## Secrets",
        below_summary(secrets),
        "## The state folder",
        below_summary(home),
        "## Shell completion",
        below_summary(completion),
    ]
    return page("Commands", "the commands' own help", blocks)


def subcommands(command: click.Command) -> dict[str, click.Command]:
    if not isinstance(command, click.Group):
        return {}
    context = click.Context(command)
    return {name: inner for name in command.list_commands(context) if (inner := command.get_command(context, name))}


def every_command(command: click.Command = cronograph, name: str = "") -> Iterator[tuple[str, click.Command]]:
    yield name, command
    for word, inner in subcommands(command).items():
        yield from every_command(inner, f"{name} {word}".strip())


def _help(command: click.Command) -> str:
    return _with_flags_as_code(inspect.cleandoc(command.help or "").replace("\b\n", ""))


def _with_flags_as_code(text: str) -> str:
    """Help is written for a terminal, where flags and variables stand bare."""
    bare = r"`[^`]*`|(?<![\w-])--[a-z][a-z-]*|\$\{\w+\}|\b[A-Z]+(?:_[A-Z]+)+\b"
    return re.sub(bare, lambda found: f"`{found[0].strip('`')}`", text)


def _options(command: click.Command, *left_out: str) -> str:
    options = [one for one in command.params if isinstance(one, click.Option) and not one.hidden]
    shown = [_row(one, click.Context(command)) for one in options if one.opts[0] not in left_out]
    return table(("Option", "Meaning"), shown)


def _row(option: click.Option, context: click.Context) -> tuple[str, str]:
    facts, choices = [_with_flags_as_code(option.help or "")], getattr(option.type, "choices", ())
    value = "" if option.is_flag else option.make_metavar(context).replace("INTEGER RANGE", "N")
    if choices:
        value = "VALUE"
        facts.append(f"Give {code(choices, 'or')}.")
    if option.required:
        facts.append("It is required.")
    if isinstance(option.default, str | int | float) and option.default != "" and not option.is_flag:
        facts.append(f"Default: `{option.default}`.")
    if option.multiple and "repeat" not in facts[0].lower():
        facts.append("It may be repeated.")
    return ", ".join(f"`{f'{flag} {value}'.strip()}`" for flag in option.opts + option.secondary_opts), " ".join(facts)
