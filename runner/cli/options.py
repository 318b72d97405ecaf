"""What several commands take."""

import os
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from runner.core.times import now, parse_duration, parse_time
from runner.language.repo import Repo, find_root, open_working_tree

if TYPE_CHECKING:
    from runner.ledger.state import State

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
model_option = click.option("--model", metavar="MODEL", help="Use this in place of every model.")
script_option = click.option(
    "--script",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Scripted replies, in place of any model.",
)


def root(*, needed: bool = True, anywhere: bool = False) -> Path:
    """`-C`, else the nearest root above. A command that needs only the ledger works anywhere once that is named."""
    if folder := click.get_current_context().find_root().params.get("folder"):
        return Path(folder).resolve()
    elsewhere = os.environ.get("CRONOGRAPH_HOME") or os.environ.get("CRONOGRAPH_DATABASE_URL")
    return find_root(Path.cwd(), fallback=Path.cwd() if anywhere or (elsewhere and not needed) else None)


def open_repo(*, reviewing: bool = False) -> Repo:
    return open_working_tree(root(), reviewing=reviewing)


def open_state() -> "State":
    """For a command that starts runs from the working tree, which must name the ledger's environment."""
    return _state(claims=True)


def open_ledger() -> "State":
    """For a command on what the ledger already holds, which needs no environment named."""
    return _state(claims=False)


def _state(*, claims: bool) -> "State":
    from runner.ledger.state import State

    state = State(root(needed=False), claims=claims)
    require_declared(Repo(state.root, state.environment))
    return state


def require_declared(repo: Repo) -> None:
    """Away from any repo, nothing says which environments there are."""
    if repo.environment and (repo.settings_paths or repo.workflow_paths):
        repo.require_environment()


def time(text: str) -> datetime:
    try:
        moment = parse_time(text)
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a time such as 2027-01-04 or 2027-01-04T06:00:00Z") from None
    if not 1970 <= moment.year <= 9000:
        raise ValueError(f"{text!r} is not between the years 1970 and 9000")
    return moment


def since(text: str) -> datetime:
    """A duration back from now, or a time."""
    return now() - timedelta(seconds=parse_duration(text)) if text[-1:] in tuple("smhd") else time(text)
