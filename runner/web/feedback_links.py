"""The page that a story's link opens. It needs no token, and shows that story alone."""

import hmac
from typing import Annotated, Any

import sqlalchemy as sa
from fastapi import APIRouter, Form, Request, Response

from runner.content.text import without_controls
from runner.core import events
from runner.ledger import feedback
from runner.outbox.feedback_links import PATH, sign
from runner.records.feedback import OPINIONS, Opinion
from runner.web.problems import refusal
from runner.web.rendering import page
from runner.web.site import Site

router = APIRouter(include_in_schema=False)


@router.api_route(PATH, methods=["GET", "HEAD"])
def show(site: Site, request: Request, story_id: str, opinion: str, signature: str) -> Response:
    """Asks a reader to confirm a mark. It changes nothing, because mail scanners open links."""
    if not (signed := _signed(site, story_id, opinion, signature)):
        return _altered(request)
    with site.database.read() as connection:
        story = feedback.story(connection, story_id)
    return _page(request, story, signed, 200)


@router.post(PATH)
def mark(
    site: Site, request: Request, story_id: str, opinion: str, signature: str, note: Annotated[str, Form()] = ""
) -> Response:
    """Stores a reader's mark and note. The signature in the link stands in for a token.

    A link is signed for one story and one mark, with a key from the ledger. It works for whoever has it, as from a
    forwarded mail, and nothing records who used it. For readers outside your network, have the proxy pass on only
    `/feedback/` and `/static/style.css`.
    """
    if not (signed := _signed(site, story_id, opinion, signature)):
        return _altered(request)
    note = " ".join(without_controls(note).split())
    too_long, noted = len(note) > feedback.LONGEST_NOTE, False
    with site.database.write() as connection:
        if (story := feedback.story(connection, story_id)) and not too_long:
            noted = feedback.add_mark(connection, story_id, signed, note)
    if too_long:
        return _page(request, story, signed, 400, note=note)
    if story:
        events.info("feedback.marked", story=story_id, mark=signed, run=story.run_id)
    return _page(request, story, signed, 200, done=True, note="" if noted else note)


def _signed(site: Site, story_id: str, opinion: str, signature: str) -> Opinion | None:
    with site.database.read() as connection:
        key = feedback.key(connection)
    if not key or not hmac.compare_digest(signature.encode(errors="replace"), sign(key, story_id, opinion).encode()):
        return None
    return next((one for one in OPINIONS if one == opinion), None)


def _altered(request: Request) -> Response:
    return refusal(request, 403, "This link is not valid.", "Open it from the brief again. It may have been cut short.")


def _page(
    request: Request, story: sa.Row[Any] | None, opinion: Opinion, status: int, *, done: bool = False, note: str = ""
) -> Response:
    """`note` is one that was not stored."""
    if story is None:
        return refusal(request, 410, "This story is too old to be marked.")
    values = {"text": story.text, "opinion": opinion, "done": done, "note": note, "longest": feedback.LONGEST_NOTE}
    return page(request, "mark.html", status, **values)
