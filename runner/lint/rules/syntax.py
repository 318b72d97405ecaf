"""The file is not YAML, or an edge is not an edge."""

from runner.base.values import as_text, shorten
from runner.lint.context import Problems
from runner.lint.rules import limit
from runner.spec.document import Document
from runner.spec.edges import parse_chain
from runner.spec.file import File
from runner.spec.validation import Problem
from runner.spec.workflow import Workflow


def check(kind: type[File], document: Document) -> Problems:
    required = [f"`{key}`" for key, field in kind.fields().items() if field.required]
    if document.data is None and required:
        yield Problem((), "The file is empty.", f"Give it {' and '.join(required)}, or remove it.")
    edges = document.data.get("edges") if kind is Workflow and isinstance(document.data, dict) else None
    # Too many edges are refused unread.
    for entry, written in enumerate(edges if isinstance(edges, list) and not any(limit.check(kind, document)) else []):
        try:
            if not isinstance(written, str):
                raise ValueError("it is not text")
            parse_chain(written, entry)
        except ValueError as reason:
            hint = "Write `node.port -> node.port`. Only the two ends of a chain may name a port."
            yield Problem(("edges", entry), f"{shorten(as_text(written), 60)!r} is not an edge: {reason}.", hint)
