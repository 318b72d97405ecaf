from pathlib import Path

import click

from runner.cli import completion
from runner.cli.options import json_option, model_option, open_repo, script_option
from runner.cli.output import say, say_json
from runner.cli.progress import Logged
from runner.content.values import dollars
from runner.evals.report import Graded, Report
from runner.language.evals import Eval
from runner.language.replies import read_script
from runner.lint.open_case_file import open_case_file


@click.command("eval")
@click.argument("name", shell_complete=completion.evaluated)
@model_option
@script_option
@json_option
def command(name: str, model: str | None, script: Path | None, as_json: bool) -> None:
    """Run the data set of the workflow NAME on a real model, and grade the answers. The calls are paid for."""
    from runner.ledger.state import State
    from runner.runs.admission import chosen_model
    from runner.runs.dependencies import require_dependencies
    from runner.runs.pin import Pin

    repo = open_repo()
    file, state = open_case_file(repo, name, Eval), State(repo.root)
    require_dependencies(repo, name)
    model, replies = chosen_model(repo, model), read_script(script) if script else None

    from runner.engine.script import Script
    from runner.evals.eval_runs import EvalRunner
    from runner.evals.grading import grade

    eval_runner = EvalRunner(state, Pin.of_working_tree(repo), None if replies is None else Script(replies), Logged())
    cases = []
    for case in grade(eval_runner, repo, file, model):
        cases.append(case)
        if not as_json:
            _show(case)
    report = Report(name, file.thresholds, cases)
    if as_json:
        say_json(report.as_json())
    else:
        _sum_up(report)
    click.get_current_context().exit(1 if any(report.missed()) else 0)


def _show(case: Graded) -> None:
    facts = f"{case.seconds:.1f}s, {dollars(case.cost_usd)}, run {case.run}"
    say(f"{'FAIL' if case.faults else 'ok  '}  {case.name} ({facts})")
    for fault in case.faults:
        say(f"      {' '.join(fault.split())}")


def _sum_up(report: Report) -> None:
    seconds, cost = report.seconds, {name: dollars(usd) for name, usd in report.cost_usd.items()}
    say(f"\nAccuracy  {report.accuracy:.1%} ({report.right} of {len(report.cases)})")
    say(f"Latency   median {seconds['median']:.1f}s, slowest {seconds['slowest']:.1f}s")
    say(f"Cost      {cost['per_case']} a case, {cost['judge']} for the judge, {cost['total']} in all\n")
    say("\n".join(f"Missed: {message}" for _, message in report.missed()) or "Every threshold is met.")
