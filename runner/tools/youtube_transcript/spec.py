from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare, integer, one_or_more
from runner.kinds.tool import Tool

YOUTUBE = "https://www.youtube.com"


class YoutubeTranscript(Tool):
    """Lets the model read a YouTube video's title, channel and captions.

    The model calls the tool by its name, with a `video`, which is a URL or an id. Written captions are preferred to
    automatic ones.

    It relies on an interface that YouTube does not document. YouTube refuses most cloud addresses, so you may need
    `HTTPS_PROXY` or a relay in `base_url`. `policy.hosts` must allow `www.youtube.com`, or the relay.
    """

    type = "youtube_transcript"
    outside = True
    example = "{type: youtube_transcript, languages: [de, en]}"

    languages: tuple[str, ...] = declare(
        one_or_more(WORDS), "Language codes, best first. A video with none of them gives what it has.", default=["en"]
    )
    max_chars: int = declare(
        integer(100, 19_000), "The most characters of text. Longer text is cut, and the model is told.", default=19_000
    )
    base_url: str = declare(WORDS, "The address of YouTube, or of a relay to it.", "url", default=YOUTUBE)

    def effects(self) -> Effects:
        return Effects(outside_text=True)
