"""The buttons on the pages. Each acts, then sends the browser to the result."""

from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from runner.base.items import digest
from runner.base.text import controls_as_spaces
from runner.web import actions
from runner.web.signing_in import Field
from runner.web.site import Site

router = APIRouter(include_in_schema=False)


def text_mark(text: str) -> str:
    """The same for a text and for what a browser sends back from a field that held it."""
    return digest(_with_plain_line_ends(controls_as_spaces(text)).strip())[:20]


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _to_run(run_id: str) -> Response:
    return RedirectResponse(f"/runs/{run_id}", 303)


@router.post("/runs/{run_id}/answer")
def answer(
    site: Site,
    run_id: str,
    decision: Annotated[Literal["approve", "reject"], Form()],
    node: Field,
    question: Field,
    note: Annotated[str, Form(max_length=actions.LONGEST_NOTE)] = "",
    edit: Field = "",
    unedited: Field = "",
) -> Response:
    approved = decision == "approve"
    edited = _with_plain_line_ends(edit) if approved and unedited and text_mark(edit) != unedited else None
    note = _with_plain_line_ends(note).strip()
    return _to_run(
        actions.answer(site, run_id, approved=approved, note=note, edit=edited, node=node, question=question)
    )


@router.post("/runs/{run_id}/cancel")
def cancel(site: Site, run_id: str) -> Response:
    return _to_run(actions.cancel(site, run_id))


@router.post("/runs/{run_id}/retry")
def retry(site: Site, run_id: str) -> Response:
    return _to_run(actions.retry(site, run_id))


@router.post("/schedules/{name}/trigger")
def trigger(site: Site, name: str) -> Response:
    return _to_run(actions.trigger(site, name))


@router.post("/schedules/{name}/pause")
def pause(site: Site, name: str) -> Response:
    actions.set_paused(site, name, paused=True)
    return RedirectResponse(f"/schedules/{quote(name)}", 303)


@router.post("/schedules/{name}/resume")
def resume(site: Site, name: str) -> Response:
    actions.set_paused(site, name, paused=False)
    return RedirectResponse(f"/schedules/{quote(name)}", 303)
