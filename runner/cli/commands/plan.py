import functools
import importlib
import math

import click

from runner.cli import options
from runner.core.times import now
from runner.records.run import MOST_REPLAYED

_USUAL_MAX_COST = 1.0


@click.command("plan")
@click.option("--base", "ref", required=True, metavar="REF", help="Compare with the merge base of REF and HEAD.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    show_default=True,
    help="The format to print.",
)
@options.json_option
@click.option(
    "--replay",
    type=click.IntRange(1, MOST_REPLAYED),
    metavar="N",
    help="Run each changed schedule's last N runs, and each changed workflow's eval, on the base and on the head.",
)
@click.option(
    "--max-cost",
    type=click.FloatRange(0),
    metavar="USD",
    help=f"The most that --replay may spend in all. Default: {_USUAL_MAX_COST:g}.",
)
@click.option("--daemon", metavar="URL", help="Read past runs from this daemon, with the token in CRONOGRAPH_TOKEN.")
def command(ref: str, form: str, as_json: bool, replay: int | None, max_cost: float | None, daemon: str | None) -> None:
    """Show what the working tree changes, and the most that it can cost.

    It exits 0 whatever it shows. Without --replay it runs none of the repo's code and uses no network.

    It compares with the commit where you branched off REF, so what others have merged since does not show. A rename
    counts as a removal and an addition. A file or host whose name is only worked out in Python is missed. The typical
    cost is the median of the last 20 runs in a local SQLite ledger.

    With --replay, sources give their recorded items, and a new source gives none. An http node, or a python, mcp or
    plugin tool, gives its recorded result and is not called. An MCP server is still asked for its list of tools. Python
    and langgraph nodes really run, with no sandbox. A model call is paid for only if neither the past run nor the base
    made the same request. That spending is in no budget, and `cronograph cost` does not show it.

    A replay takes the newest runs first and evals last, and says what --max-cost left out. It calls no model that has
    no price. An approval gets the past run's answer, without any edit. The run ends there if it has no such answer, or
    if the workflow has Python or plugin nodes.

    Writing out a default does not count as a change, but editing a docstring does. If Python imports dynamically, every
    changed .py file counts. With no merge base, as in a shallow clone, it compares with REF itself and says so.
    """
    from runner.plan.base import checked_out
    from runner.plan.compare import make_plan
    from runner.plan.history import read_history

    if not replay and (max_cost is not None or daemon):
        raise click.UsageError("--max-cost and --daemon need --replay N.")
    if not math.isfinite(max_cost := _USUAL_MAX_COST if max_cost is None else max_cost):
        raise click.BadParameter("it must be an amount of dollars, such as 0.50.", param_hint="--max-cost")
    form = "json" if as_json else form
    repo = options.open_repo(reviewing=not replay)
    with checked_out(repo.root, ref) as base:
        # Finding the ledger loads `.env`, which a pull request can bring. So a plain plan calls git no more after it.
        plan = make_plan(base, repo, read_history(repo.root), now())
        if replay:
            from runner.cli.output import tell
            from runner.cli.progress import showing_progress
            from runner.proof import proving, recordings

            read = functools.partial(recordings.last_runs, repo.root, daemon, replay)
            with showing_progress() as progress:
                proof = proving.prove(plan, base, repo, read, max_cost, progress, now())
            if proof.error and form != "text":
                tell(f"Past runs could not be read. {proof.error}")
            text = importlib.import_module(f"runner.proof.formats.{form}").render(plan, proof)
        else:
            text = importlib.import_module(f"runner.plan.formats.{form}").render(plan)
    click.echo(text if form == "text" else text.encode(), nl=False)  # a comment is UTF-8, whatever the locale
