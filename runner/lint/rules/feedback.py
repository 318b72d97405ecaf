"""A schedule asks for feedback, but it delivers nothing or its workflow has no items."""

from runner.kinds.node import Node
from runner.language.schedule import Schedule
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems

STAGE = "warning"
APPLIES_TO = Schedule


def check(schedule: Schedule, context: Context) -> Problems:
    if not schedule.feedback:
        return
    workflow = context.workflow(schedule.workflow)
    if not schedule.deliver:
        message = "Nothing is delivered, so no reader gets a feedback link."
        yield Problem(("feedback",), message, "Add `deliver`, or remove `feedback`.", on_key=True)
    elif workflow and not _may_have_items(workflow):
        message = f"{workflow.name!r} has no items, so its answer has no stories to carry feedback links."
        yield Problem(("feedback",), message, "Add a `fetch` node, or remove `feedback`.", on_key=True)


def _may_have_items(workflow: Workflow) -> bool:
    given = any(schema.get("type") in ("array", "object") for schema in workflow.inputs.values())
    return given or any(map(_may_give_items, workflow.nodes.values()))


def _may_give_items(node: Node) -> bool:
    """Lint cannot tell what code, a request or structured output gives, so those pass."""
    unknown = node.is_mount or node.sends_requests or "call" in node.fields() or getattr(node, "output_schema", None)
    return bool(node.reads_sources or unknown)
