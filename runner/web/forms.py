"""The buttons on the pages. Each acts, then sends the browser to the result."""

from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import RedirectResponse

from runner.core.errors import Refused
from runner.language.written_inputs import typed
from runner.web import actions
from runner.web.pages import RefusedAnswer, run_page
from runner.web.problems import safe_to_show, status_of
from runner.web.signing_in import Field
from runner.web.site import Site, require_schedule

router = APIRouter(include_in_schema=False)


def _to_run(run_id: str) -> Response:
    return RedirectResponse(f"/runs/{run_id}", 303)


@router.post("/runs/{run_id}/answer")
def answer(
    site: Site,
    request: Request,
    run_id: str,
    decision: Annotated[Literal["approve", "edit", "reject"], Form()],
    node: Field,
    question: Field,
    note: Annotated[str, Form(max_length=actions.LONGEST_NOTE)] = "",
    edit: Field = "",
    unedited: Field = "",
) -> Response:
    """Approves, edits or rejects the draft that the form showed. It is refused if someone else answered first."""
    # A browser also sends a box that is closed. Only the button inside the box shows that it was on the screen.
    changed = decision == "edit" and actions.text_mark(edit) != unedited
    edited = actions.with_plain_line_ends(edit) if changed else None
    note, approved = actions.with_plain_line_ends(note).strip(), decision != "reject"
    try:
        run_id = actions.answer(site, run_id, approved=approved, note=note, edit=edited, node=node, question=question)
    except Refused as error:
        refused = RefusedAnswer(safe_to_show(error.message, error.hint), question, note, edited)
        return run_page(site, request, run_id, status_of(error), refused)
    return _to_run(run_id)


@router.post("/runs/{run_id}/cancel")
def cancel(site: Site, run_id: str) -> Response:
    """Cancels the run."""
    return _to_run(actions.cancel(site, run_id))


@router.post("/runs/{run_id}/retry")
def retry(site: Site, run_id: str) -> Response:
    """Queues another attempt at the run, with its own files."""
    return _to_run(actions.retry(site, run_id))


async def _written_inputs(request: Request) -> dict[str, str]:
    """A field that is left empty gives none."""
    fields = ((key, text) for key, text in (await request.form()).items() if isinstance(text, str) and text)
    return {
        key.removeprefix("input."): actions.with_plain_line_ends(text)
        for key, text in fields
        if key.startswith("input.")
    }


@router.post("/schedules/{name}/trigger")
def trigger(site: Site, name: str, written: Annotated[dict[str, str], Depends(_written_inputs)]) -> Response:
    """Queues a run now, even if the schedule is paused or another of its runs is active."""
    require_schedule(site, None, name)
    assert site.live
    schemas = site.live.repo.workflow(site.live.repo.schedule(name).workflow).inputs
    return _to_run(
        actions.trigger(site, name, {key: typed(text, schemas.get(key, {})) for key, text in written.items()})
    )


@router.post("/schedules/{name}/pause")
def pause(site: Site, name: str) -> Response:
    """Stops the schedule from firing."""
    actions.set_paused(site, name, paused=True)
    return RedirectResponse(f"/schedules/{quote(name)}", 303)


@router.post("/schedules/{name}/resume")
def resume(site: Site, name: str) -> Response:
    """Lets the schedule fire again."""
    actions.set_paused(site, name, paused=False)
    return RedirectResponse(f"/schedules/{quote(name)}", 303)
