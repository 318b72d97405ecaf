"""What readers marked, as a page and in the API."""

from dataclasses import asdict
from datetime import timedelta
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from runner.core.times import now
from runner.ledger import feedback
from runner.records.feedback import GROUPINGS, Grouping, Opinion
from runner.web import api
from runner.web.rendering import page
from runner.web.site import Site

_ROWS = 20
_Name = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")]

router = APIRouter(include_in_schema=False)
api_router = APIRouter(
    prefix=api.router.prefix,
    dependencies=api.router.dependencies,
    responses=api.router.responses,
    generate_unique_id_function=api.router.generate_unique_id_function,
)


class MarkFilter(api.Empty):
    schedule: _Name = Field("", description="Only the marks on stories of this schedule.")
    workflow: _Name = Field("", description="Only the marks on stories of this workflow.")
    source: _Name = Field("", description="Only the marks on stories of this source.")
    commit: _Name = Field("", description="Only the marks on stories of this commit. Its start is enough.")
    mark: Opinion | Literal[""] = Field("", description="Only marks of this kind.")
    days: int | None = Field(None, ge=1, le=10_000, description="Only the marks of this many days back from now.")
    limit: int = Field(50, ge=1, le=1000, description="The most marks to list.")

    def conditions(self) -> feedback.Conditions:
        named = self.model_dump(include={"schedule", "workflow", "source", "commit", "mark"})
        return feedback.matching(since=now() - timedelta(days=self.days) if self.days else None, **named)


class MarkQuery(MarkFilter):
    by: Grouping | None = Field(None, description="Counts the marks, in place of listing them.")


@api_router.get("/feedback")
def list_feedback(site: Site, wanted: Annotated[MarkQuery, Query()]) -> list[dict[str, Any]]:
    """Lists what readers marked, as `cronograph feedback --json` does."""
    with site.database.read() as connection:
        if wanted.by:
            return feedback.totals(connection, wanted.by, wanted.conditions(), wanted.limit)
        return [asdict(mark) for mark in feedback.find(connection, wanted.conditions(), wanted.limit)]


@router.get("/feedback")
def show_feedback(site: Site, request: Request, wanted: Annotated[MarkFilter, Query()]) -> Response:
    """Shows what readers marked, by schedule, source and commit."""
    conditions, chosen = wanted.conditions(), wanted.model_dump(exclude_defaults=True, exclude={"limit"})
    with site.database.read() as connection:
        marks = feedback.find(connection, conditions, wanted.limit + 1)
        totals = {by: feedback.totals(connection, by, conditions, _ROWS + 1) for by in GROUPINGS}
    return page(
        request,
        "feedback.html",
        marks=marks,
        totals=totals,
        chosen=chosen,
        limit=wanted.limit,
        most_rows=_ROWS,
        narrowed=lambda key, value: f"/feedback?{urlencode(chosen | {key: value})}",
    )
