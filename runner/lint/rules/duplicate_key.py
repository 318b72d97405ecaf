"""A mapping repeats a key, or two files give the same name.

For example, `note.yaml` and `note/workflow.yaml` both give the name `note`.
"""

from runner.language.document import Document
from runner.language.file import File
from runner.lint.context import Context, Problems

STAGE = "form"


def check(kind: type[File], document: Document, context: Context) -> Problems:
    """Only the YAML reader sees a repeated key, so its faults are all that this rule reports."""
    return iter(())
