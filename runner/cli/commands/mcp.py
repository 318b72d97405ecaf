import click

from runner.cli import completion
from runner.cli.options import root
from runner.core.errors import Refused, install_hint
from runner.language.repo import Repo


@click.command("mcp")
@click.option(
    "--run",
    "names",
    metavar="NAME",
    multiple=True,
    shell_complete=completion.workflows,
    help="Let the assistant run this workflow, within its budgets. Repeat it for more.",
)
def command(names: tuple[str, ...]) -> None:
    """Serve a coding assistant over the Model Context Protocol, on standard input and output.

    The assistant can read the schemas, run lint, plan and the tests, and search and read past runs.

    The tools are schema, lint, plan, test, runs_list, runs_search and runs_show. Each call sees the files as they are
    on disk at that moment. They are marked read-only, so an assistant may call them without asking you.

    Each --run adds a tool that takes the workflow's inputs and gives the run's id, status, answer and cost. A run that
    needs an approval has the status waiting until a person answers. Cancelling the call, or stopping the server,
    cancels the run.
    """
    repo = Repo(root())
    for name in names:
        repo.workflow_path(name)
    try:
        from runner.mcp_server.server import serve
    except ImportError as error:
        if (error.name or "").partition(".")[0] not in ("mcp", "mcp_types"):
            raise
        raise Refused("`cronograph mcp` needs the `mcp` extra.", install_hint("mcp")) from error
    serve(repo.root, list(dict.fromkeys(names)))
