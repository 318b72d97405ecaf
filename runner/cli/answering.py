"""What `approve` and `reject` share."""

from pathlib import Path
from typing import Any, NoReturn

import click

from runner.core.times import now
from runner.core.user import current_user

node_option = click.option("--node", help="The approval to answer. Default: the first that waits.")


def answer_here(run_id: str, *, script: Path | None, as_json: bool, **answer: Any) -> NoReturn:
    given = now()  # before the slow imports, so that a draft written meanwhile is not the one answered
    from runner.cli.options import open_ledger
    from runner.cli.running import run_here
    from runner.runs.manual import answer_and_resume

    state = open_ledger()
    run_here(
        lambda options: answer_and_resume(state, run_id, options, by=current_user(), given=given, **answer),
        script=script,
        as_json=as_json,
    )
