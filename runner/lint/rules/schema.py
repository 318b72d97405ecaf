"""A key is unknown, missing or has a wrong value."""

from runner.lint.context import Problems
from runner.spec.document import Document
from runner.spec.file import File
from runner.spec.validation import check_declared


def check(kind: type[File], document: Document) -> Problems:
    """What a schema cannot say is in `File.problems`, and comes under this rule too once the file is built."""
    yield from check_declared(kind, {} if document.data is None else document.data)
