from runner.kinds.fields import WORDS, declare
from runner.kinds.source import Source


class Files(Source):
    """Text files, one item each."""

    key = "files"
    is_repeatable = True
    example = "{files: handbook/*.md}"

    files: str = declare(WORDS, "A glob. `**` crosses folders.", "template", "glob")
