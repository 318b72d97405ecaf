"""The names that a shell offers at Tab. A fault offers nothing.

Tab completes commands, options, and the names of workflows, schedules and examples. Add the line for your shell to its
start-up file.

```sh
eval "$(_CRONOGRAPH_COMPLETE=bash_source cronograph)"   # bash
eval "$(_CRONOGRAPH_COMPLETE=zsh_source cronograph)"    # zsh, after compinit
_CRONOGRAPH_COMPLETE=fish_source cronograph | source    # fish
```
"""

import re
from collections.abc import Callable, Iterable

import click

from runner.cli.options import open_repo
from runner.core.errors import CronographError

Completer = Callable[[click.Context, click.Parameter, str], list[str]]
# Bash pastes an offer in unquoted, and a file in someone else's repo may be called anything.
_PLAIN = re.compile(r"\w[\w.-]*")


def _offering(names: Callable[[], Iterable[str]]) -> Completer:
    def complete(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
        try:
            with ctx.scope(cleanup=False):
                return [name for name in names() if name.startswith(typed) and _PLAIN.fullmatch(name)]
        except (CronographError, OSError):
            return []

    return complete


def _having(companion: str) -> list[str]:
    repo = open_repo()
    return [name for name in repo.workflow_paths if repo.case_files(name, companion)]


def _in_gallery() -> Iterable[str]:
    from runner.scaffold.gallery import open_gallery

    return open_gallery().workflow_paths


workflows = _offering(lambda: open_repo().workflow_paths)
tested = _offering(lambda: _having("tests"))
evaluated = _offering(lambda: _having("eval"))
schedules = _offering(lambda: open_repo().schedule_paths)
environments = _offering(lambda: open_repo().environments)
examples = _offering(_in_gallery)
