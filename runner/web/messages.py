"""The pages of one model call and of one story, and which messages a run's own page has room for."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from fastapi import APIRouter, Request, Response

from runner.ledger.messages import read_transcript
from runner.ledger.runs import RunRow
from runner.records.messages import Exchange, Transcript
from runner.web.problems import NotFound
from runner.web.rendering import page
from runner.web.site import Site, find_run

T = TypeVar("T")
LONGEST_AT_A_STEP = 4000
_ROOM_AT_STEPS = 300_000
"""In characters, for all the steps of a run. Later calls are only linked."""

router = APIRouter(include_in_schema=False)


def by_step(transcript: Transcript) -> dict[str, list[tuple[Exchange, bool]]]:
    """Each call, with whether the run's page has room for its text."""
    steps, room = defaultdict(list), _ROOM_AT_STEPS
    for call in transcript.messages:
        texts = [message.text for message in transcript.continuation(call)[1]] + [call.reply or ""]
        room -= sum(min(len(text), LONGEST_AT_A_STEP) for text in texts)
        steps[call.step].append((call, room >= 0))
    return dict(steps)


@router.get("/runs/{run_id}/calls/{number}")
def call(site: Site, request: Request, run_id: str, number: int) -> Response:
    """Shows the whole prompt and reply of one model call."""
    row, transcript = _read(site, run_id)
    found = _numbered(transcript.messages, number, "call", row, transcript)
    stories = [(place, one) for place, one in enumerate(transcript.stories, 1) if number in one.calls]
    return page(request, "call.html", row=row, transcript=transcript, call=found, stories=stories)


@router.get("/runs/{run_id}/stories/{number}")
def story(site: Site, request: Request, run_id: str, number: int) -> Response:
    """Shows a story beside the text that it was checked against."""
    row, transcript = _read(site, run_id)
    found = _numbered(transcript.stories, number, "story", row, transcript)
    return page(request, "story.html", row=row, transcript=transcript, story=found)


def _read(site: Site, run_id: str) -> tuple[RunRow, Transcript]:
    with site.database.read() as connection:
        row = find_run(connection, run_id)
        return row, read_transcript(connection, row.id)


def _numbered(found: Sequence[T], number: int, noun: str, row: RunRow, transcript: Transcript) -> T:
    if not 1 <= number <= len(found):
        raise NotFound(f"The run {row.id} has no {noun} {number}.", transcript.messages_note or "")
    return found[number - 1]
