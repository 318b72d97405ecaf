"""A schedule's briefs as an Atom feed."""

from fastapi import APIRouter, Request, Response

from runner.base import html
from runner.base.records import ANSWERED
from runner.base.times import now
from runner.ledger import listing, records
from runner.web.rendering import render
from runner.web.site import Site, require_schedule

_ENTRIES = 20

router = APIRouter(include_in_schema=False)


@router.get("/schedules/{name}/feed.atom")
def feed(site: Site, request: Request, name: str) -> Response:
    with site.database.read() as connection:
        require_schedule(site, connection, name)
        briefs = records.assemble(connection, listing.page(connection, _ENTRIES, schedule=name, statuses=ANSWERED).rows)
    text = render(
        request,
        "feed.xml",
        name=name,
        base=str(request.base_url).rstrip("/"),
        briefs=briefs,
        updated=max((brief.finished for brief in briefs if brief.finished), default=now()),
        to_html=html.to_html,
    )
    return Response(text, media_type="application/atom+xml; charset=utf-8")
