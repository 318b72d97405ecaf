"""The HTTP API. It gives what the commands print with `--json`.

`cronograph daemon --listen PORT` serves these routes. Send a token as `Authorization: Bearer TOKEN`. The role `read`
may look at everything, `approve` may also answer approvals, and `operate` may do everything. The shared token may do
everything too.

An action returns before the daemon has carried the run on, so poll the run's record for the result.
`GET /api/openapi.json` describes the API in OpenAPI, and needs the role `read`.

Only a named token proves who acted. A name that comes with the shared token is recorded unchecked, and gains `(shared
token)` if it is a named token's. To end all sign-ins and change all feed keys, change the shared token and restart the
daemon.

A request from another site cannot act, and the pages load nothing from another host.
"""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from runner.core.times import iso
from runner.ledger import costs, deployment, listing, records, search, spending, workers
from runner.ledger.messages import read_transcript
from runner.records.costs import spend_csv, spend_json
from runner.records.messages import Transcript
from runner.records.run import MOST_REPLAYED, RunRecord
from runner.replay.recording import last_recordings
from runner.runs.overview import overview
from runner.web import actions, cost_report
from runner.web.problems import Problem
from runner.web.signing_in import LONGEST_NAME
from runner.web.site import RunFilter, Site, find_run, find_runs, next_address, search_runs

router = APIRouter(
    prefix="/api",
    dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the document; RequestFilter has checked it
    responses={"4XX": {"model": Problem}, 503: {"model": Problem}},
    generate_unique_id_function=lambda route: route.name,
)


class Empty(BaseModel):
    """A key that a route does not know is refused, so that none is dropped in silence."""

    model_config = ConfigDict(extra="forbid")


class Trigger(Empty):
    inputs: dict[str, Any] | None = Field(None, description="Each replaces the schedule's input of that name.")


class Decision(Empty):
    note: str | None = Field(
        None, max_length=actions.LONGEST_NOTE, description="What to change, for the node that redrafts."
    )
    edit: str | None = Field(None, description="Replaces the candidate. For structured data, it is JSON text.")
    node: str | None = Field(None, max_length=1000, description="The approval to answer. Default: the first.")
    by: str | None = Field(
        None,
        max_length=LONGEST_NAME,
        description="Who decided. A named token gives its own name instead. Default: `api`.",
    )


class CostFilter(Empty):
    by: str = Field("schedule", description=f"What to group by: {', '.join(costs.GROUPINGS)}, or `label:NAME`.")
    days: int | None = Field(
        None, ge=1, le=cost_report.MOST_DAYS, description="How many days to cover, ending today in UTC. Default: 30."
    )
    month: str | None = Field(None, description="In place of `days`: a month such as 2027-01, in UTC.")
    format: Literal["json", "csv"] = Field("json", description="The format of the answer.")


def _record(site: Site, run_id: str, status: int = 200) -> Response:
    with site.database.read() as connection:
        return JSONResponse(records.assemble(connection, [find_run(connection, run_id)])[0].as_json(), status)


@router.get("/runs", response_model=list[RunRecord])
def list_runs(site: Site, request: Request, wanted: Annotated[RunFilter, Query()]) -> Response:
    """Lists run records, newest first. If there are more, the `Link` header has the address of the next page."""
    with site.database.read() as connection:
        if wanted.q:
            found, hits = search_runs(site, connection, wanted)
            listed = search.as_json(connection, hits)
        else:
            found = find_runs(site, connection, wanted)
            listed = [record.as_json() for record in records.assemble(connection, found.rows)]
    older = next_address(request, found)
    return JSONResponse(listed, headers={"link": f'</api/runs{older}>; rel="next"'} if older else {})


@router.get("/runs/{run_id}", response_model=RunRecord)
def get_run(site: Site, run_id: str) -> Response:
    """Gives one run's record. The start of its id is enough."""
    return _record(site, run_id)


@router.get("/runs/{run_id}/messages", response_model=Transcript)
def get_messages(site: Site, run_id: str) -> Response:
    """Gives each model call's prompt, reply and tool calls, and the stories that they wrote."""
    with site.database.read() as connection:
        return JSONResponse(read_transcript(connection, find_run(connection, run_id).id).as_json())


@router.post("/runs/{run_id}/approve", response_model=RunRecord)
def approve(site: Site, run_id: str, decision: Decision | None = None) -> Response:
    """Approves what the run is waiting on, and gives its record. The answer is 409 if the run is not waiting."""
    return _record(site, actions.answer(site, run_id, approved=True, **_given(decision)))


@router.post("/runs/{run_id}/reject", response_model=RunRecord)
def reject(site: Site, run_id: str, decision: Decision | None = None) -> Response:
    """Rejects what the run is waiting on, and gives its record. The answer is 409 if the run is not waiting."""
    return _record(site, actions.answer(site, run_id, approved=False, **_given(decision)))


def _given(decision: Decision | None) -> dict[str, Any]:
    return decision.model_dump(exclude_none=True) if decision else {}


@router.post("/runs/{run_id}/cancel", response_model=RunRecord)
def cancel(site: Site, run_id: str) -> Response:
    """Cancels the run, and gives its record. The answer is 409 if the run has ended."""
    return _record(site, actions.cancel(site, run_id))


@router.post("/runs/{run_id}/retry", response_model=RunRecord)
def retry(site: Site, run_id: str, body: Empty | None = None) -> Response:
    """Queues another attempt with the run's own files. The answer is 409 unless the run failed or was cancelled."""
    return _record(site, actions.retry(site, run_id))


@router.get("/schedules")
def list_schedules(site: Site) -> list[dict[str, Any]]:
    """Lists the schedules of the commit that the daemon runs, as `cronograph schedules list --json` does."""
    return [standing.as_json() for standing in overview(site.backend.state, site.live.repo)] if site.live else []


@router.get("/schedules/{name}/recordings")
def list_recordings(
    site: Site,
    name: str,
    limit: Annotated[int, Query(ge=1, le=MOST_REPLAYED, description="How many runs to give.")] = 1,
) -> list[Any]:
    """Gives what the schedule's last runs were given, for `cronograph plan --replay`. The shape may change."""
    with site.database.read() as connection:
        known = listing.has_run(connection, "schedule", name)
        return [one.model_dump(mode="json") for one in last_recordings(connection, name, limit)] if known else []


@router.post("/schedules/{name}/trigger", response_model=RunRecord, status_code=202)
def trigger(site: Site, name: str, body: Trigger | None = None) -> Response:
    """Queues a run now, with the schedule's budget and deliveries, and gives its record with 202. The inputs are
    checked against the workflow's. An input is refused if a guard of the workflow would block its text.
    """
    return _record(site, actions.trigger(site, name, body.inputs if body else None), 202)


@router.post("/schedules/{name}/pause", status_code=204)
def pause(site: Site, name: str) -> None:
    """Stops the schedule from firing, and answers 204. A run that is under way goes on."""
    actions.set_paused(site, name, paused=True)


@router.post("/schedules/{name}/resume", status_code=204)
def resume(site: Site, name: str) -> None:
    """Lets the schedule fire again from its next slot, and answers 204."""
    actions.set_paused(site, name, paused=False)


@router.get("/cost", response_model=list[dict[str, Any]], responses={200: {"content": {"text/csv": {}}}})
def get_cost(site: Site, wanted: Annotated[CostFilter, Query()]) -> Response:
    """Gives what was spent, as `cronograph cost` does with `--json` or `--format csv`."""
    start, end = cost_report.period(wanted.days, wanted.month)
    with spending.reading(site.database) as connection:
        rows = spending.spend(connection, wanted.by, start, end)
    if wanted.format == "json":
        return JSONResponse(spend_json(rows, wanted.by))
    name = f"cost-by-{wanted.by.replace(':', '-')}-{wanted.month or f'since-{start.date()}'}.csv"
    saved = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(spend_csv(rows, wanted.by), media_type="text/csv", headers=saved)


@router.get("/status")
def get_status(site: Site) -> dict[str, Any]:
    """Gives the commit that the daemon runs, the latest commit if that was rejected, the live daemons and faults."""
    with site.database.read() as connection:
        known, alive = deployment.get(connection), workers.alive(connection)
    rejected = None
    if known and known.rejection:
        rejected = {"commit": known.tried_commit, "at": iso(known.tried), "reason": known.rejection}
    return {
        "applied": {"commit": known.commit, "at": iso(known.applied)} if known and known.commit else None,
        "rejected": rejected,
        "workers": [{"name": one.name, "started": iso(one.started), "heartbeat": iso(one.heartbeat)} for one in alive],
        "faults": site.faults(),
    }
