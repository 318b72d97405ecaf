"""A call to a tool that waits for a person."""

import json

from runner.content.values import Value
from runner.core.errors import RunError
from runner.engine.context import Paused, Visit
from runner.kinds.tool import Misuse, Operation, Tool

_INTERRUPTED = "This call was approved and then interrupted, so it may have taken effect. It was not made again."


def approved_arguments(
    visit: Visit, key: str, operation: Operation, tool: Tool, asked: dict[str, Value]
) -> dict[str, Value]:
    """Those that the person saw or wrote. It gives them once, so the call must follow."""
    approvals = visit.run.services.approvals
    if (answer := approvals.answer(key)) is None:
        question = {"message": f"Call the tool {operation.name}?", "verdict": None, "tool": operation.name}
        more: dict[str, Value] = {"parameters": operation.parameters}
        if visit.guards:  # whoever stores the answer must keep these out of its note and edit
            more["blocked"] = [guard.blocked_entities() for guard in visit.guards]
        visit.store(
            {"candidate": asked}, lambda stored: approvals.ask(key, visit.path, question | stored | more, tool.expires)
        )
        raise Paused
    if not answer.approved:
        raise Misuse(f"A person rejected this call, so it was not made. {answer.note}".strip())
    shown = approvals.question(key)
    if shown["tool"] != operation.name:
        raise RunError("internal", f"The approval was for {shown['tool']!r}, and the call is to {operation.name!r}.")
    if shown.get("begun"):
        raise Misuse(_INTERRUPTED)
    # A crash after this leaves the mark and no result, and the call is not made twice.
    approvals.ask(key, visit.path, shown | {"begun": True}, tool.expires)
    return dict(answer.edit[0] if answer.edit else shown["candidate"])


def word_of_edit(visit: Visit, key: str) -> str:
    """For the model, which would otherwise report the call that it asked for."""
    answer = visit.run.services.approvals.answer(key)
    if not (answer and answer.approved and answer.edit):
        return ""
    return f"[A person changed the arguments to {json.dumps(answer.edit[0], ensure_ascii=False)}]\n"
