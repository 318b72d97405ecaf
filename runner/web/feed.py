"""A schedule's briefs as an Atom feed."""

from fastapi import APIRouter, Request, Response

from runner.content import html
from runner.core.times import now
from runner.ledger import records
from runner.web import briefs
from runner.web.rendering import render
from runner.web.site import Site, require_schedule

_ENTRIES = 20

router = APIRouter(include_in_schema=False)


@router.get("/schedules/{name}/feed.atom")
def feed(site: Site, request: Request, name: str) -> Response:
    with site.database.read() as connection:
        require_schedule(site, connection, name)
    found = briefs.latest(site, name, _ENTRIES)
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
    )
    return Response(text, media_type="application/atom+xml; charset=utf-8")
