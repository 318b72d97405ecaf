import textwrap
from pathlib import Path

import click

from runner.cli import completion
from runner.cli.options import json_option, open_repo
from runner.cli.output import say, say_json
from runner.content.values import plural
from runner.core.errors import Refused
from runner.lint.open_case_file import require_case_file
from runner.testing.junit import junit
from runner.testing.results import Suite


@click.command("test")
@click.argument("names", metavar="[NAME]...", nargs=-1, shell_complete=completion.tested)
@click.option("--junit", "report", type=click.Path(dir_okay=False, path_type=Path), help="Also write JUnit XML here.")
@json_option
def command(names: tuple[str, ...], report: Path | None, as_json: bool) -> None:
    """Run the tests of these workflows, or of all, on scripted replies. It uses no network and no real state.

    It warns of unused replies and stand-ins, branches that no case takes, and workflows with no tests.
    """
    repo = open_repo()
    for name in names:
        require_case_file(repo, name, "tests")
    untested = [] if names else [name for name in repo.workflow_paths if not repo.case_files(name, "tests")]
    suites = []
    for name in dict.fromkeys(names or (name for name in repo.workflow_paths if name not in untested)):
        from runner.testing.suite import run_suite  # loads the engine

        suites.append(run_suite(repo, name))
        if not as_json:
            _show(suites[-1])
    passed = all(suite.passed for suite in suites)
    if as_json:
        say_json({"passed": passed, "workflows": [suite.as_json() for suite in suites], "untested": untested})
    else:
        _sum_up(suites, untested)
    if report:
        try:
            report.parent.mkdir(parents=True, exist_ok=True)
            report.write_text(junit(suites), encoding="utf-8")
        except OSError as error:
            raise Refused(f"{report} cannot be written: {error.strerror}.") from None
    click.get_current_context().exit(0 if passed else 1)


def _show(suite: Suite) -> None:
    if suite.error:
        return say(f"FAIL  {suite.workflow}\n{_indented(suite.error)}\n")
    if suite.passed:
        say(f"ok    {suite.workflow}: {plural(len(suite.cases), 'case')}")
    for case in suite.cases:
        if case.failures:
            say(f"FAIL  {suite.workflow}: {case.name}\n{_indented(suite.describe(case.failures + case.warnings))}\n")
        elif case.warnings:
            say(f"warn  {suite.workflow}: {case.name}\n{_indented(suite.describe(case.warnings))}")
    if suite.untaken_ports:
        say(f"warn  {suite.workflow}: no test takes {', '.join(suite.untaken_ports)}")


def _indented(text: str) -> str:
    return textwrap.indent(text, " " * 6)


def _sum_up(suites: list[Suite], untested: list[str]) -> None:
    cases = [case for suite in suites for case in suite.cases]
    failed, broken = sum(bool(case.failures) for case in cases), sum(suite.error is not None for suite in suites)
    if untested:
        say(f"warn  no tests: {', '.join(untested)}")
    not_run = f", and {plural(broken, 'file')} could not run" if broken else ""
    say(f"\n{len(cases) - failed} passed, {failed} failed{not_run}.")
