"""The file is not valid YAML, is empty or holds several documents, or an edge is written wrongly.

A file may be UTF-8, or UTF-16 with a byte order mark. It may have any line ends.
"""

from runner.content.values import as_text, shorten
from runner.language.document import Document
from runner.language.edges import parse_chain
from runner.language.file import File
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems
from runner.lint.rules import limit

STAGE = "form"


def check(kind: type[File], document: Document, context: Context) -> Problems:
    required = [f"`{key}`" for key, field in kind.fields().items() if field.required]
    if document.data is None and required:
        yield Problem((), "The file is empty.", f"Give it {' and '.join(required)}, or remove it.")
    edges = document.data.get("edges") if kind is Workflow and isinstance(document.data, dict) else None
    if not isinstance(edges, list) or any(limit.check(kind, document, context)):
        return  # too many edges are refused unread
    for entry, written in enumerate(edges):
        try:
            if not isinstance(written, str):
                raise ValueError("it is not text")
            parse_chain(written, entry)
        except ValueError as reason:
            hint = "Write `node.port -> node.port`. Only the two ends of a chain may name a port."
            yield Problem(("edges", entry), f"{shorten(as_text(written), 60)!r} is not an edge: {reason}.", hint)
