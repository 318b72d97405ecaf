"""Takes a call down an alias's fallbacks. Each model gets the node's `retries`, so for each it is tried at most
`retries + 1` times. The engine's retries do the waiting, and give every try its own time limit."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.language.prices import Model
from runner.models.failures import CallFailed, Unavailable
from runner.records.steps import Fallback

T = TypeVar("T")
_AUTHOR = "cronograph_model"


def first_to_answer(visit: Visit, ladder: Sequence[Model], ask: Callable[[Model, Fallback | None], T]) -> T:
    """`ask` makes one call. For any model but the first, it is told which ones were passed over."""
    if len(ladder) == 1:
        return ask(ladder[0], None)
    outages = visit.run.outages
    while model := outages.choose(visit.key, ladder):
        visit.deadline.check()  # time that went on something else is not this model's failure
        failed = [[str(one), _reason(one, error)] for one, error in outages.errors(ladder[: ladder.index(model)])]
        try:
            answer = ask(model, Fallback(model=str(model), failed=failed) if failed else None)
        except RunError as error:
            if not _falls_back(error) or not visit.scope.deadline.remaining:
                if failed and error.kind != "cancelled":
                    error.hint = f"{error.hint} {model} was called as a fallback. {failed[-1][1]}".strip()
                raise
            _after_failure(visit, ladder, model, error)
        else:
            outages.answered(model)
            return answer
    errors = outages.errors(ladder)
    reasons = " ".join(_reason(model, error) for model, error in errors)
    timed_out = all(error.kind == "timeout" for _, error in errors)
    raise RunError("timeout" if timed_out else "model", f"No model could answer. {reasons}")


def _after_failure(visit: Visit, ladder: Sequence[Model], model: Model, error: RunError) -> None:
    """Returns to go on with this try, and raises to have the node tried again."""
    outages = visit.run.outages
    if error.transient and (failures := outages.count_failure(visit.key, model)) <= visit.node.retries.count:
        error.counted = failures
        raise error
    outages.give_up(visit.key, model, error)
    following = outages.choose(visit.key, ladder)
    # The next model needs a new try if this one has used the node's time, or if it is prompted in another way.
    if following and (
        (error.transient and visit.node.timeout) or following.kind.needs_reminding != model.kind.needs_reminding
    ):
        again = RunError(error.kind, error.message, error.hint, transient=True)
        again.counted = 0
        raise again from error


def _falls_back(error: RunError) -> bool:
    if error.kind not in ("model", "timeout", "secret", "http"):
        return False
    return error.transient or isinstance(error, Unavailable) or (isinstance(error, CallFailed) and error.unavailable)


def _reason(model: Model, error: RunError) -> str:
    return str(error) if re.search(rf"{re.escape(str(model))}(?![\w:-])", error.message) else f"{model}: {error}"


def sign(reply: AIMessage, model: Model) -> None:
    reply.response_metadata[_AUTHOR] = str(model)


def readable_by(model: Model, messages: list[BaseMessage]) -> list[BaseMessage]:
    """Another model's turns as plain text and tool calls. Providers refuse each other's blocks, signatures and ids."""
    ids: dict[str | None, str] = {}
    readable: list[BaseMessage] = []
    for message in messages:
        if isinstance(message, AIMessage) and message.response_metadata.get(_AUTHOR, str(model)) != str(model):
            for call in message.tool_calls:
                ids[call["id"]] = f"f{len(ids):08}"  # Mistral takes nine letters and digits, and nothing else
            calls = [{**call, "id": ids[call["id"]]} for call in message.tool_calls]
            readable.append(AIMessage(message.text, tool_calls=calls))
        elif isinstance(message, ToolMessage) and message.tool_call_id in ids:
            readable.append(message.model_copy(update={"tool_call_id": ids[message.tool_call_id]}))
        else:
            readable.append(message)
    return readable
