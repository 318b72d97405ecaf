from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare, integer, one_or_more
from runner.kinds.tool import Tool

YOUTUBE = "https://www.youtube.com"


class YoutubeTranscript(Tool):
    """Reads a YouTube video's captions. The model calls `NAME` with a `video`: its URL or its id."""

    type = "youtube_transcript"
    outside = True
    example = "{type: youtube_transcript, languages: [de, en]}"

    languages: tuple[str, ...] = declare(
        one_or_more(WORDS), "Language codes, best first. A video with none of them gives what it has.", default=["en"]
    )
    max_chars: int = declare(integer(100, 19_000), "Longer text is cut, and the model is told.", default=19_000)
    base_url: str = declare(WORDS, "Where YouTube, or a relay to it, is.", "url", default=YOUTUBE)

    def effects(self) -> Effects:
        return Effects(outside_text=True)
