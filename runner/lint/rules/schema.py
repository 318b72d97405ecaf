"""A key is unknown or missing, or its value is not allowed.

`cronograph schema` prints the schema of each kind of file.
"""

from runner.language.document import Document
from runner.language.file import File
from runner.language.paths import delivered_files
from runner.language.validation import Problem, check_declared
from runner.lint.context import Context, Problems

STAGE = "form"
_CURLY = ("“", "‘", "„")


def check(kind: type[File], document: Document, context: Context) -> Problems:
    """What a schema cannot say is in `File.problems`, and comes under this rule too once the file is built."""
    problems = list(check_declared(kind, {} if document.data is None else document.data, context.repo.registry))
    yield from problems
    if not problems and isinstance(document.data, dict) and any(quote in document.text for quote in _CURLY):
        yield from in_curly_quotes(kind.of("", document))


def in_curly_quotes(file: File) -> Problems:
    """Prose may be. An address, a key or a file's name would keep them, and no other rule reads those."""
    values = [*file.marked["url"], *file.marked["credential"], *((at, text) for at, text, _ in delivered_files(file))]
    for at, text in values:
        if text.startswith(_CURLY):
            yield Problem(at, "The curly quotes would become part of this value.", "Use straight ones.")
