from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import click

from runner.cli import completion
from runner.cli.options import json_option, open_ledger, open_repo, script_option
from runner.cli.output import say, say_json, say_markdown, table, tell
from runner.cli.summary import headline, notes, took
from runner.cli.transcript import lines_of
from runner.content.items import why_quoted
from runner.content.values import as_text, dollars, shorten
from runner.core.user import current_user
from runner.language.repo import Repo
from runner.ledger import actions, listing, records, runs, search
from runner.ledger.database import Database
from runner.ledger.messages import read_transcript
from runner.records.run import RunRecord, Status
from runner.runs import stopping


@click.group("runs")
def command() -> None:
    """List, search, inspect, cancel and retry runs."""


def _settled() -> Database:
    """With no daemon, nothing else notices that an approval has expired or a run's process has died."""
    database = open_ledger().database
    stopping.fail_overdue(database)
    return database


def _filter_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--status", type=click.Choice(get_args(Status)), multiple=True, help="Only runs with this status."
        ),
        click.option(
            "--schedule", metavar="NAME", shell_complete=completion.schedules, help="Only the runs of this schedule."
        ),
        click.option(
            "--limit", type=click.IntRange(1, 10**9), default=20, show_default=True, help="The most runs to list."
        ),
    ):
        function = option(function)
    return function


@command.command("list")
@_filter_options
@json_option
def list_runs(limit: int, schedule: str | None, status: tuple[str, ...], as_json: bool) -> None:
    """List runs, newest first."""
    with _settled().read() as connection:
        rows = listing.find(connection, limit=limit, schedule=schedule, statuses=status)
        if as_json:
            return say_json([record.as_json() for record in records.assemble(connection, rows)])
    if not rows:
        return _tell_none(schedule, "No runs match." if schedule or status else "No runs yet.")
    heads = ("ID", "WHEN (UTC)", "WORKFLOW", "SCHEDULE", "STATUS", "COMMIT", "TOOK", "TOKENS", "COST")
    say(table(heads, [_line(records.summary(row)) for row in rows], right=heads[-3:]))


@command.command("search")
@click.argument("words", nargs=-1, required=True)
@_filter_options
@json_option
def search_runs(
    words: tuple[str, ...], limit: int, schedule: str | None, status: tuple[str, ...], as_json: bool
) -> None:
    """Find runs with all the WORDS in their answer or their items' titles, newest first.

    Case and accents do not matter, and punctuation is never syntax. Put -- before a word that starts with a hyphen.
    """
    with _settled().read() as connection:
        hits = search.search(connection, " ".join(words), limit=limit, schedule=schedule, statuses=status)
        if as_json:
            return say_json(search.as_json(connection, hits))
    if not hits:
        return _tell_none(schedule, "No runs match. A run must have all the words.")
    heads = ("ID", "WHEN (UTC)", "WORKFLOW", "SCHEDULE", "STATUS")
    head, *lines = table(heads, [_line(records.summary(hit.run))[: len(heads)] for hit in hits]).split("\n")
    say("\n".join([head, *(f"{line}\n    {hit.excerpt}" for line, hit in zip(lines, hits, strict=True))]))


def _tell_none(schedule: str | None, message: str) -> None:
    if schedule and (family := Repo(open_ledger().root).entries.get(schedule)):
        names = shorten(", ".join(family.values()), 200)
        message = f"{schedule!r} is a family of schedules. Name one of them: {names}."
    tell(message)


def _line(record: RunRecord) -> list[str]:
    why = record.reason or (record.error.kind if record.error else "")
    return [
        record.id,
        (record.due or record.started or record.finished or "").replace("T", " ").rstrip("Z"),
        record.workflow,
        record.schedule or "-",
        f"{record.status} ({why})" if why else record.status,
        (record.commit or "-")[:7] + "+" * record.dirty,
        took(record),
        f"{record.input_tokens + record.output_tokens:,}",
        dollars(record.cost_usd),
    ]


@command.command()
@click.argument("run_id", metavar="ID")
@click.option("--messages", "with_messages", is_flag=True, help="Also show each call's prompt, reply and tool calls.")
@json_option
def show(run_id: str, with_messages: bool, as_json: bool) -> None:
    """Show one run. The start of its ID is enough."""
    with _settled().read() as connection:
        record = records.get(connection, run_id)
        transcript = read_transcript(connection, record.id) if with_messages else None
    if as_json:
        return say_json(record.as_json() | (transcript.as_json() if transcript else {}))
    say(headline(record))
    facts = {
        "Workflow": record.workflow,
        "Schedule": record.schedule,
        "Labels": ", ".join(f"{name}={value}" for name, value in record.labels.items()),
        "Due": record.due,
        "Started": record.started,
        "Attempt": str(record.attempt) if record.attempt > 1 else None,
        "Commit": record.commit and record.commit + " with uncommitted changes" * record.dirty,
        "Inputs": shorten(as_text(record.inputs), 200) if any(record.inputs.values()) else None,
    }
    say("\n".join(f"{label:<9} {value}" for label, value in facts.items() if value))
    for heads, rows in _tables(record):
        if rows:
            say("\n" + table(heads, rows, right=("IN", "CACHED", "OUT", "SECONDS", "COST")))
    if lines := [line for line, _ in notes(record)]:
        say("\n" + "\n".join(lines))
    if record.answer is not None:
        say()
        say_markdown(record.answer)
    if transcript:
        say("\n".join(lines_of(transcript)))


@command.command()
@click.argument("run_id", metavar="ID")
@json_option
def cancel(run_id: str, as_json: bool) -> None:
    """Cancel a run that is queued, running or waiting."""
    with _settled().write() as connection:
        stopping.cancel(connection, run_id)
        actions.on_run(connection, runs.get(connection, run_id).id, "cancelled", current_user())
        record = records.get(connection, run_id)
    if record.unanswered_calls:
        from runner.runs.batches.tending import cancel_batches

        for trouble in cancel_batches(open_ledger(), record.id):
            tell(trouble)
    return say_json(record.as_json()) if as_json else tell(headline(record))


@command.command()
@click.argument("run_id", metavar="ID")
@script_option
@json_option
def retry(run_id: str, script: Path | None, as_json: bool) -> None:
    """Try a failed or cancelled run again, in this process.

    A daemon's run keeps its commit. Finished steps are kept, unless the run had fetched items.
    """
    from runner.cli.running import run_here
    from runner.runs.manual import retry_run

    state = open_ledger()
    run_here(lambda options: retry_run(state, run_id, options), script=script, as_json=as_json)


@command.command("to-test")
@click.argument("run_id", metavar="ID")
@click.option("--name", metavar="TEXT", help="What the case is called. By default it is named after the run.")
@json_option
def to_test(run_id: str, name: str | None, as_json: bool) -> None:
    """Add a run to its workflow's tests, with its inputs, items and replies, and its path and answer.

    It first tries the case offline, as `cronograph test` does, so the workflow's own Python runs.

    It refuses a run that was cancelled, is past its retention or kept no messages. It also refuses a failure that no
    test can give, such as a missing key. If a part of the answer cannot be the same offline, the case expects the rest.
    """
    from runner.testing.from_run.keeping import keep_as_test  # loads the engine

    if name is not None and not name.strip():
        raise click.BadParameter("It is empty.", param_hint="--name")
    _settled()
    kept = keep_as_test(open_ledger(), open_repo(), run_id, name)
    if as_json:
        return say_json(asdict(kept))
    say(f"Added the case {kept.name!r} to {kept.path}.")
    for note in kept.notes:
        tell(note, "yellow")
    if kept.passes:
        return tell(
            f"It passes offline. Read it before you commit it, and run it with `cronograph test {kept.workflow}`."
        )
    tell(f"The workflow has changed since the run, so it fails: see `cronograph test {kept.workflow}`.", "yellow")


def _tables(record: RunRecord) -> list[tuple[list[str], list[list[str]]]]:
    calls = [
        [
            c.node,
            f"{c.model} (batch)" if c.batched else c.model,
            *(f"{n:,}" for n in (c.input_tokens, c.cached_tokens)),
            f"{c.output_tokens:,}" + (f" ({c.reasoning_tokens:,} reasoning)" if c.reasoning_tokens else ""),
            f"{c.seconds:.1f}",
            dollars(c.cost_usd),
        ]
        for c in record.calls
    ]
    tools = [[t.node, t.tool, shorten(as_text(t.args), 50), shorten(t.result, 60)] for t in record.tool_calls]
    return [
        (["NODE", "MODEL", "IN", "CACHED", "OUT", "SECONDS", "COST"], calls),
        (["NODE", "TOOL", "ARGUMENTS", "RESULT"], tools),
        (["NODE", "DECISIONS"], [[node, ", ".join(made)] for node, made in record.decisions.items()]),
        (["QUOTED", "WHY"], [[shorten(title, 50), why] for title, why in why_quoted(record.outputs.values())]),
        (["NODE", "STATUS", "STEP"], [[s.node, s.status, shorten(s.step, 80)] for s in record.steps]),
        (["NODE", "MEMORY", "SEGMENT"], [[m.node, m.status, m.segment] for m in record.memory]),
        (["NODE", "ANSWER", "BY", "AT", "NOTE"], [[a.node, a.decision, a.by, a.at, a.note] for a in record.approvals]),
        (["ACTION", "BY", "AT"], [[one.action, one.by, one.at] for one in record.actions]),
    ]
