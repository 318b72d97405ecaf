import contextlib
import functools
import io
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import ParseError

import requests
import youtube_transcript_api as library
from requests.adapters import BaseAdapter

from runner.content.text import without_controls
from runner.content.values import Value, shorten
from runner.core.deadline import Deadline
from runner.engine.context import Visit
from runner.kinds.tool import Misuse, Operation, ToolError
from runner.models.prompts import page_for_model
from runner.net import http
from runner.security.secrets import expand
from runner.tools.operations import PAGE, parameters, starting, text_parameter
from runner.tools.youtube_transcript.spec import YOUTUBE, YoutubeTranscript

_DESCRIPTION = "Read what is said in a YouTube video."
_VIDEO = text_parameter("The video's URL, or its id of 11 characters.") | {"maxLength": 2000}
_ID = re.compile(
    r"(?:(?:https?://)?(?:youtu\.be/|(?:[a-z]+\.)?youtube(?:-nocookie)?\.com/"
    r"(?:watch/?\?(?:[^#]*&)?v=|(?:shorts|embed|live|v)/)))?([\w-]{11})(?:[?&#/].*)?",
    re.ASCII | re.IGNORECASE,
)
_BLOCKED = "YouTube is refusing this machine, as it does most cloud addresses."
_NO_CAPTIONS = "The video has no captions. Try another."
# The library's own messages run to several paragraphs.
_PROBLEMS: list[tuple[type[Exception], type[ToolError], str]] = [
    (library.TranscriptsDisabled, Misuse, _NO_CAPTIONS),
    (library.VideoUnavailable, Misuse, "There is no such video."),
    (library.AgeRestricted, Misuse, "The video is age-restricted. Try another."),
    (library.VideoUnplayable, Misuse, "The video is private, not yet live, or not shown here. Try another."),
    (library.RequestBlocked, ToolError, _BLOCKED),
    (library.PoTokenRequired, ToolError, "YouTube gives these captions only to a browser."),
    (library.FailedToCreateConsentCookie, ToolError, "YouTube shows only its consent page."),
    (Exception, ToolError, "YouTube's reply was not understood. A newer youtube-transcript-api may read it."),
]
# It takes the shape of a reply on trust.
_FAILURES = (library.YouTubeTranscriptApiException, ParseError, LookupError, ValueError, TypeError, AttributeError)


@contextlib.contextmanager
def offer(name: str, tool: YoutubeTranscript, visit: Visit) -> Iterator[list[Operation]]:
    with starting(name, tool, visit):
        base_url = expand(tool.base_url).strip().rstrip("/")
    request = functools.partial(http.request, allowed_hosts=visit.run.repo.settings.policy.hosts, timeout=tool.timeout)

    def call(args: dict[str, Value], deadline: Deadline) -> str:
        video = video_id(args["video"])
        adapter = _OurClient(base_url, functools.partial(request, deadline=deadline))
        try:
            text = deadline.call(lambda: _read(video, tool.languages, adapter))
        except http.HttpError as error:
            raise ToolError(_BLOCKED if error.status == 429 else f"YouTube could not be read: {error}.") from error
        except _FAILURES as error:
            raise next(ours(message) for theirs, ours, message in _PROBLEMS if isinstance(error, theirs)) from error
        urls = [f"https://youtu.be/{video}", f"{YOUTUBE}/watch?v={video}"]
        return page_for_model(urls, text, tool.max_chars, PAGE)

    yield [Operation(name, tool.description or _DESCRIPTION, parameters({"video": _VIDEO}), call)]


def video_id(written: str) -> str:
    if not (match := _ID.fullmatch(written.strip().strip("<>").replace("&amp;", "&"))) or match[1] == "videoseries":
        raise Misuse("That is not a YouTube video. Give the URL of one video, not of a channel or a playlist.")
    return match[1]


class _OurClient(BaseAdapter):
    """Sends the library's requests through `http.request`, which has the deadline, size limit and host policy."""

    def __init__(self, base_url: str, request: Callable[..., http.Response]) -> None:
        self._base_url, self._request = base_url, request
        self.details: dict[str, Any] = {}
        """The video's title and channel, which the library gets and drops."""

    def send(self, request: requests.PreparedRequest, *_: Any, **__: Any) -> requests.Response:
        asked = request.url or ""
        own = asked.startswith(f"{YOUTUBE}/")
        url = self._base_url + asked.removeprefix(YOUTUBE) if own else asked
        kept = ("accept-language", "content-type", "cookie")
        headers = {name: request.headers[name] for name in kept if name in request.headers}
        reply = self._request(request.method, url, headers=headers, body=request.body, public_only=not own)
        response = requests.Response()
        response.status_code, response.raw, response.encoding = reply.status, io.BytesIO(reply.body), "utf-8"
        if request.method == "POST":
            self.details = response.json().get("videoDetails") or {}
        return response

    def close(self) -> None:
        """Each request closes its own connection."""


def _read(video: str, languages: Sequence[str], adapter: _OurClient) -> str:
    with requests.Session() as session:
        session.trust_env = False
        for scheme in ("http://", "https://"):
            session.mount(scheme, adapter)
        tracks = list(library.YouTubeTranscriptApi(http_client=session).list(video))
        if not tracks:
            raise Misuse(_NO_CAPTIONS)
        # Automatic captions are in the language that is spoken, which is the best of the rest.
        wanted = [*languages, *(track.language_code for track in tracks if track.is_generated)]
        track = min(tracks, key=lambda track: (_preference(track.language_code, wanted), track.is_generated))
        if not (said := " ".join(word for line in track.fetch() for word in line.text.split())):
            raise Misuse(_NO_CAPTIONS)
    about = {"Title": adapter.details.get("title"), "Channel": adapter.details.get("author")}
    about["Captions"] = track.language_code + (", automatic" if track.is_generated else "")
    lines = [f"{label}: {shorten(text, 200)}" for label, text in about.items() if text]
    return without_controls("\n".join([*lines, "", said]))


def _preference(code: str, wanted: Sequence[str]) -> int:
    """`en` takes `en-GB` too."""
    fitting = (place for place, one in enumerate(wanted) if f"{code}-".lower().startswith(f"{one}-".lower()))
    return next(fitting, len(wanted))
