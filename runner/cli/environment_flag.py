"""`--env`, which may stand before a command or after it."""

import os

import click

from runner.core.environment import ENVIRONMENT_VARIABLE

_NEED_NONE = ("init", "examples", "schema", "adopt")


def _choose(ctx: click.Context, _: click.Parameter, name: str | None) -> None:
    """It sets the variable, so that there is one place to look."""
    if name is None:
        return
    before = os.environ.get(ENVIRONMENT_VARIABLE)

    def restore() -> None:
        os.environ.pop(ENVIRONMENT_VARIABLE, None)
        os.environ.update({} if before is None else {ENVIRONMENT_VARIABLE: before})

    os.environ[ENVIRONMENT_VARIABLE] = name
    ctx.find_root().call_on_close(restore)


env_option = click.option(
    "--env",
    metavar="NAME",
    callback=_choose,
    expose_value=False,
    help="The environment to work in, such as staging. Default: CRONOGRAPH_ENV.",
)


def with_env_option(command: click.Command) -> click.Command:
    if command.name not in _NEED_NONE and not any("--env" in one.opts for one in command.params):
        env_option(command)
        for inner in command.commands.values() if isinstance(command, click.Group) else ():
            with_env_option(inner)
    return command
