"""The pages and the Atom feed. Each reads the ledger in one transaction, and renders once that has ended."""

import functools
from datetime import datetime
from typing import Annotated, NamedTuple, get_args
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Query, Request, Response

from runner.content import html
from runner.content.excerpts import Highlighter
from runner.content.markdown import said_in
from runner.core.times import now
from runner.ledger import approvals, costs, deployment, journal, listing, records, spending, workers
from runner.ledger.actions import of_schedule
from runner.ledger.messages import read_transcript
from runner.ledger.search import LONGEST_QUERY
from runner.records.run import Status
from runner.render import draw
from runner.web import actions, briefs, cost_report, messages, run_diagram
from runner.web.cards import cards, month_start
from runner.web.commits import slots_a_day, subject
from runner.web.problems import NotFound, Problem
from runner.web.rendering import page, render
from runner.web.site import (
    RunFilter,
    Site,
    find_before,
    find_run,
    find_runs,
    next_address,
    require_schedule,
    search_runs,
)
from runner.web.timeline import timeline

_FEED_ENTRIES = 20
"""Limit: A schedule's Atom feed lists its newest {} briefs."""
MOST_QUESTIONS = 50
"""Limit: The overview page shows up to {} approvals that wait."""
_BRIEFS_A_PAGE = 20
_ACTIONS_SHOWN = 5
# A drawing styles itself, and must do nothing else even when it is opened alone.
_PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"

router = APIRouter(include_in_schema=False)


class RefusedAnswer(NamedTuple):
    """What a form sent, to be shown again so that nothing typed is lost."""

    problem: Problem
    question: str
    note: str
    edit: str | None


@router.get("/")
def overview(site: Site, request: Request) -> Response:
    """Shows what needs attention, the approvals that wait, and each schedule's next run, results and spend."""
    settings = site.live.repo.settings if site.live else None
    with spending.reading(site.database) as connection:
        month = spending.by_schedule(connection, month_start(ZoneInfo((settings and settings.timezone) or "UTC")))
        values = {
            "cards": cards(site, connection, site.schedules),
            "questions": listing.questions(connection, MOST_QUESTIONS + 1),
            "deployment": deployment.get(connection),
            "workers": workers.alive(connection),
            "unsent": listing.unsent(connection),
            "latest": listing.page(connection, 6).rows,
        }
    return page(
        request,
        "overview.html",
        **values,
        month=cost_report.total(month.values()),
        budget=settings.policy.budget.month if settings else None,
        faults=site.faults(),
        subject=functools.partial(subject, site),
        most_questions=MOST_QUESTIONS,
    )


@router.get("/runs")
def runs(site: Site, request: Request, wanted: Annotated[RunFilter, Query()]) -> Response:
    """Lists runs, and searches their answers and the titles of their items."""
    with site.database.read() as connection:
        if wanted.q.strip():
            found, hits = search_runs(site, connection, wanted)
        else:
            found, hits = find_runs(site, connection, wanted), None
    choices = {"schedules": sorted({*site.schedules, wanted.schedule} - {""}), "statuses": get_args(Status)}
    return page(
        request,
        "runs.html",
        rows=found.rows,
        hits=hits,
        pieces=Highlighter(wanted.q).pieces,
        longest_query=LONGEST_QUERY,
        older=next_address(request, found),
        wanted=wanted,
        **choices,
    )


@router.get("/runs/{run_id}")
def run(site: Site, request: Request, run_id: str) -> Response:
    """Shows a run's answer, warnings and deliveries, a timeline of its nodes, and the path that it took."""
    return run_page(site, request, run_id, 200, None)


def run_page(site: Site, request: Request, run_id: str, status: int, refused: RefusedAnswer | None) -> Response:
    with site.database.read() as connection:
        row = find_run(connection, run_id)
        record = records.assemble(connection, [row])[0]
        entries = timeline(connection, row, journal.read_steps(connection, row.id))
        transcript = read_transcript(connection, row.id)
        questions = approvals.unanswered(connection, row.id) if row.status == "waiting" else []
    return page(
        request,
        "run.html",
        status,
        refused=refused,
        brief=briefs.brief_of(site, row),
        row=row,
        run=record,
        entries=entries,
        transcript=transcript,
        messages_at=messages.by_step(transcript),
        longest_message=messages.LONGEST_AT_A_STEP,
        questions=questions,
        marks=[actions.question_mark(one) for one in questions],
        question_mark=actions.question_mark,
        text_mark=actions.text_mark,
        can_retry=actions.can_retry(row),
        has_graph=bool(run_diagram.files_of(row)),
        subject=subject(site, row.commit),
    )


@router.get("/runs/{run_id}/graph.svg")
def graph(site: Site, run_id: str) -> Response:
    """Draws the run's workflow, with the path that it took."""
    with site.database.read() as connection:
        row = find_run(connection, run_id)
        steps = journal.read_steps(connection, row.id)
        waiting = [one.node for one in approvals.unanswered(connection, row.id) if row.status == "waiting"]
    if not (pin := run_diagram.files_of(row)):
        raise NotFound(f"The run {row.id} ran a working tree, and kept no copy of it.")
    workflow = pin.files(site.backend.state).workflow(row.workflow)
    nodes, edges = run_diagram.path_taken(workflow, steps, waiting)
    svg = draw(workflow, "svg", nodes=nodes, edges=dict.fromkeys(edges, "ran"))
    return Response(svg, media_type="image/svg+xml", headers={"content-security-policy": _PICTURE_POLICY})


@router.get("/schedules/{name}")
def archive(site: Site, request: Request, name: str, before: str = "") -> Response:
    """Shows the schedule's briefs, and who paused or resumed it.

    A run's brief is its answer. If that output has `deliver: false`, the brief is the first other output that the run
    reached and that a target names. A run with neither is left out.
    """
    with spending.reading(site.database) as connection:
        require_schedule(site, connection, name)
        start, acted = find_before(connection, before), of_schedule(connection, name, _ACTIONS_SHOWN)
        card = cards(site, connection, [name])[0] if name in site.schedules else None
    found = briefs.latest(site, name, _BRIEFS_A_PAGE + 1, start)
    shown = found[:_BRIEFS_A_PAGE]
    return page(
        request,
        "schedule.html",
        name=name,
        card=card,
        inputs=site.live.repo.workflow(card.schedule.workflow).inputs if card and site.live else {},
        briefs=shown,
        first_page=not before,
        older=next_address(request, listing.Page([brief.run for brief in shown], more=len(found) > len(shown))),
        key=site.access.feed_key(name, request.state.caller),
        acted=acted,
    )


@router.get("/schedules/{name}/feed.atom")
def feed(site: Site, request: Request, name: str) -> Response:
    """Gives the schedule's briefs as an Atom feed.

    A feed reader cannot sign in, so the link on the schedule's page holds a key. That key reads only this feed, and
    ends with the token whose page showed it.
    """
    with site.database.read() as connection:
        require_schedule(site, connection, name)
    found = briefs.latest(site, name, _FEED_ENTRIES)
    with site.database.read() as connection:
        runs = records.assemble(connection, [brief.run for brief in found])
    text = render(
        request,
        "feed.xml",
        name=name,
        base=str(request.base_url).rstrip("/"),
        briefs=[(run, brief.text) for run, brief in zip(runs, found, strict=True)],
        updated=max((run.finished for run in runs if run.finished), default=now()),
        to_html=html.to_html,
        said_in=said_in,
    )
    return Response(text, media_type="application/atom+xml; charset=utf-8")


@router.get("/cost")
def cost(
    site: Site,
    request: Request,
    days: Annotated[int | None, Query(ge=1, le=cost_report.MOST_DAYS)] = None,
    month: str | None = None,
) -> Response:
    """Shows spend by day, label, schedule, model and commit, and points out steep rises.

    A rise is steep if a run or a day costs over half as much again as at the commit before. A day's cost is estimated
    from how often the schedule fires. A commit with few runs may stand out by chance.
    """
    start, end = cost_report.period(days, month)
    days = (end - start).days
    with spending.reading(site.database) as connection:
        lines = spending.lines(connection, start, end)

    def paid_slots(schedule: str, commit: str | None, until: datetime) -> list[bool]:
        with site.database.read() as connection:
            return costs.paid_slots(connection, schedule, commit, until)

    by_schedule = cost_report.dearest_first(lines, lambda line: line.schedule)
    by_commit = cost_report.by_commit(lines, functools.partial(slots_a_day, site), paid_slots, min(end, now()))
    return page(
        request,
        "cost.html",
        days=days,
        period={"month": month} if month else {"days": days},
        months=cost_report.recent_months(),
        total=cost_report.total(lines),
        by_day=cost_report.by_day(lines, start.date(), days, by_schedule),
        by_label=cost_report.by_label(lines),
        by_schedule=by_schedule,
        by_model=cost_report.dearest_first(lines, lambda line: line.model),
        by_commit={name: by_commit[name] for name in by_schedule if name in by_commit},
        rises=cost_report.rises(by_commit),
        colours=cost_report.COLOURS,
        subject=functools.partial(subject, site),
    )
