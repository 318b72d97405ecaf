"""The real library, against a stand-in for YouTube."""

import json

import pytest

from runner.kinds.tool import Misuse
from runner.tools.youtube_transcript.run import video_id
from tests.support.web import Reply, serve

ID = "a1B2c3D4e_-"
WATCH = '<script>{"INNERTUBE_API_KEY": "page-key"}</script>'
PLAYER = "/youtubei/v1/player"
PLAYABLE = {"playabilityStatus": {"status": "OK"}}
BLOCKED = "YouTube is refusing this machine, as it does most cloud addresses."
NOT_UNDERSTOOD = "YouTube's reply was not understood. A newer youtube-transcript-api may read it."


def player(*tracks, host="https://www.youtube.com"):
    listed = [
        {"baseUrl": f"{host}/captions?{code}", "name": {"runs": [{"text": code}]}, "languageCode": code, "kind": kind}
        for code, _, kind in (track.partition(" ") for track in tracks)
    ]
    captions = {"playerCaptionsTracklistRenderer": {"captionTracks": listed}}
    return json.dumps({**PLAYABLE, "videoDetails": {"title": "Tram day", "author": "Harbour TV"}, "captions": captions})


def unplayable(status, reason):
    return json.dumps({"playabilityStatus": {"status": status, "reason": reason}})


@pytest.fixture
def site():
    said = '<transcript><text start="0">It&amp;#39;s\nopen</text><text start="2">in Tromsø.</text></transcript>'
    with serve({"/watch": WATCH, PLAYER: player("en"), "/captions": said}) as site:
        yield site


@pytest.fixture
def read(agent, site):
    def read(**fields):
        tool = {"type": "youtube_transcript", "base_url": site.url, **fields}
        return agent.given(tool).results(("t", {"video": f"https://youtu.be/{ID}?t=9"}))[0]

    return read


def test_it_gives_the_title_and_what_is_said(read, site):
    assert read() == (
        f"URL: https://youtu.be/{ID}\nURL: https://www.youtube.com/watch?v={ID}\n"
        "<data>\nTitle: Tram day\nChannel: Harbour TV\nCaptions: en\n\nIt's open in Tromsø.\n</data>"
    )
    assert site.paths == [f"/watch?v={ID}", f"{PLAYER}?key=page-key", "/captions?en"]
    assert json.loads(site.requests[1].body)["videoId"] == ID


@pytest.mark.parametrize(
    "form",
    [
        " {} ",
        "youtu.be/{}",
        "https://www.youtube.com/watch?v={}&t=1s",
        "http://m.youtube.com/watch?app=desktop&amp;v={}#t=3",
        "https://music.youtube.com/watch?v={}",
        "youtube.com/shorts/{}/",
        "https://www.youtube.com/live/{}?si=x",
        "<https://www.youtube-nocookie.com/embed/{}>",
    ],
)
def test_the_usual_forms_of_an_address(form):
    assert video_id(form.format(ID)) == ID


@pytest.mark.parametrize(
    "other",
    ["", f"{ID}x", f"https://example.com/watch?v={ID}", "youtube.com/@harbour", "youtube.com/embed/videoseries?list=1"],
)
def test_what_is_not_one_video(other):
    with pytest.raises(Misuse):
        video_id(other)


@pytest.mark.parametrize(
    ("tracks", "languages", "chosen"),
    [
        (["en asr", "de", "en-GB"], ["en"], "en-GB"),
        (["en", "de asr"], ["de", "en"], "de, automatic"),
        (["ar", "ja asr", "ja"], "en", "ja"),
    ],
)
def test_the_preferred_language_else_the_spoken_one(read, site, tracks, languages, chosen):
    site.routes[PLAYER] = player(*tracks)
    assert f"\nCaptions: {chosen}\n" in read(languages=languages)


def test_the_consent_page_is_answered(read, site):
    consent = '<form action="https://consent.youtube.com/s"><input name="v" value="cb"></form>'
    site.routes["/watch"] = lambda request: WATCH if request.headers.get("cookie") == "CONSENT=YES+cb" else consent
    assert "It's open" in read()


@pytest.mark.parametrize(
    ("path", "reply", "message"),
    [
        (PLAYER, json.dumps(PLAYABLE), "The video has no captions. Try another."),
        (PLAYER, player(), "The video has no captions. Try another."),
        (PLAYER, unplayable("ERROR", "This video is unavailable"), "There is no such video."),
        (PLAYER, unplayable("LOGIN_REQUIRED", "Sign in to confirm you’re not a bot"), BLOCKED),
        ("/watch", '<div class="g-recaptcha">', BLOCKED),
        ("/watch", Reply(status=429), BLOCKED),
        ("/watch", Reply(status=503), "YouTube could not be read: HTTP 503."),
        (PLAYER, "<html>", NOT_UNDERSTOOD),
        (PLAYER, "[]", NOT_UNDERSTOOD),
        ("/captions", "", NOT_UNDERSTOOD),
    ],
)
def test_errors_are_readable(read, site, path, reply, message):
    site.routes[path] = reply
    assert read() == f"Error: {message}"


def test_it_keeps_the_deadline(read, site):
    site.routes["/captions"] = Reply(site.trickle())
    assert read(timeout="2s") == "Error: The tool timed out after 2s."
    assert site.hung_up.wait(10)


def test_it_keeps_the_policy_and_follows_no_reply_to_a_private_address(agent, read, site, monkeypatch):
    site.routes[PLAYER] = player("en", host=site.url)
    assert read() == "Error: YouTube could not be read: 127.0.0.1 is not a public address."
    monkeypatch.setenv("RELAY", site.url)
    agent.project.write("cronograph.yaml", {"policy": {"hosts": ["example.com"]}})
    assert read(base_url="${RELAY}") == "Error: YouTube could not be read: policy.hosts does not allow 127.0.0.1."
    assert len(site.requests) == 2
