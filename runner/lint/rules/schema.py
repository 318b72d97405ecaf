"""A key is unknown, missing or has a wrong value."""

from runner.lint.context import Problems
from runner.spec.document import Document
from runner.spec.file import File
from runner.spec.paths import delivered_files
from runner.spec.validation import Problem, check_declared

_CURLY = ("“", "‘", "„")


def check(kind: type[File], document: Document) -> Problems:
    """What a schema cannot say is in `File.problems`, and comes under this rule too once the file is built."""
    problems = list(check_declared(kind, {} if document.data is None else document.data))
    yield from problems
    if not problems and isinstance(document.data, dict) and any(quote in document.text for quote in _CURLY):
        yield from _in_curly_quotes(kind.of("", document))


def _in_curly_quotes(file: File) -> Problems:
    """Prose may be. An address, a key or a file's name would keep them, and no other rule reads those."""
    values = [*file.marked["url"], *file.marked["credential"], *((at, text) for at, text, _ in delivered_files(file))]
    for at, text in values:
        if text.startswith(_CURLY):
            yield Problem(at, "The curly quotes would become part of this value.", "Use straight ones.")
