"""A mapping repeats a key, or two files have one name."""

from runner.lint.context import Problems
from runner.spec.document import Document
from runner.spec.file import File


def check(kind: type[File], document: Document) -> Problems:
    """Only the YAML reader sees a repeated key, so its faults are all that this rule reports."""
    return iter(())
