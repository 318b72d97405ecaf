"""A file is too large, is nested too deeply, or has too many nodes, edges or entries."""

from runner.language.document import Document
from runner.language.file import File
from runner.language.schedule import Family
from runner.language.validation import Problem
from runner.language.views import MOST_ENTRIES, MOST_ENVIRONMENTS
from runner.language.workflow import MAX_NODES, Workflow
from runner.lint.context import Context, Problems

STAGE = "form"
_MAX_EDGES = 20 * MAX_NODES
"""Limit: A workflow may have {} edges."""


def _count(nodes: object) -> int:
    """With those in the bodies of maps."""
    if not isinstance(nodes, dict):
        return 0
    bodies = [node.get("body") for node in nodes.values() if isinstance(node, dict) and node.get("type") == "map"]
    return len(nodes) + sum(_count(body.get("nodes")) for body in bodies if isinstance(body, dict))


def check(kind: type[File], document: Document, context: Context) -> Problems:
    """The YAML reader stops at the other limits itself."""
    if kind is Family and isinstance(entries := document.data["for_each"], dict) and len(entries) > MOST_ENTRIES:
        message = f"`for_each` has {len(entries):,} entries, and the limit is {MOST_ENTRIES:,}."
        yield Problem(("for_each",), message, "Split it into several files.", True)
    named = document.data.get("environments") if isinstance(document.data, dict) else None
    if isinstance(named, dict) and len(named) > MOST_ENVIRONMENTS:
        message = f"The file has {len(named):,} environments, and the limit is {MOST_ENVIRONMENTS}."
        yield Problem(("environments",), message, "Remove some. For teams, use `for_each`.", True)
    if kind is not Workflow or not isinstance(document.data, dict):
        return
    nodes, edges = document.data.get("nodes"), document.data.get("edges")
    hint = "Move parts of it into workflows of their own, and mount them."
    if (count := _count(nodes)) > MAX_NODES:
        yield Problem(("nodes",), f"The workflow has {count:,} nodes, and the limit is {MAX_NODES:,}.", hint, True)
    elif isinstance(edges, list) and sum(str(chain).count("->") for chain in edges) > _MAX_EDGES:
        yield Problem(("edges",), f"The workflow has over {_MAX_EDGES:,} edges.", hint, True)
