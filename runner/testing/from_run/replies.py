"""A run's model calls as scripted replies."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from runner.content.json_text import read_json
from runner.records.messages import CallError, Exchange
from runner.testing.from_run.markers import markers_of, opening
from runner.testing.from_run.recorded import OWN_CODE, Recorded, numbers_in

# The kinds that read their reply as data, so that it need not be kept letter for letter.
_FIELDS_OF = {"grader": {"verdict", "feedback"}, "router": {"branch"}, "supervisor": {"tasks"}, "planner": {"steps"}}


def replies_of(run: Recorded) -> dict[str, list[Any]]:
    kinds = {step.node: step.kind for step in run.steps}
    by_node: dict[str, list[Exchange]] = defaultdict(list)
    for call in _taken(run, kinds):
        by_node[call.node].append(call)
    replies = {}
    for node, calls in by_node.items():
        own_code = kinds.get(node) in OWN_CODE
        calls.sort(key=lambda call: (numbers_in(call.step if own_code else call.key), call.number))
        signs = _by_prompt(calls) if own_code else _by_task(run, calls)
        replies[node] = [_reply(run, call, kinds.get(node), signs.get(call.number)) for call in calls]
    return replies


def _taken(run: Recorded, kinds: dict[str, str]) -> Iterator[Exchange]:
    """Those that a test makes again."""
    calls = [call for call in run.transcript.messages if not call.superseded]
    last_attempt = {call.key: call.attempt for call in calls}
    for call in calls:
        of_a_tool = kinds.get(call.node) not in OWN_CODE and len(call.key.rpartition(":")[2]) > 9
        of_another_turn = re.search(r"\+facts[1-9]", call.key)
        in_a_lost_batch = call.batched and call.reply is None  # it was then made live
        if of_a_tool or of_another_turn or in_a_lost_batch or call.model.startswith("fake:"):
            continue
        if call.attempt == last_attempt[call.key] and (call.reply is not None or call.error):
            yield call


def _by_task(run: Recorded, calls: list[Exchange]) -> dict[int, str]:
    """A reply that waits for its own task says what it is about, and fails the test if that does not come."""
    stories = {number: story for story in run.transcript.stories for number in story.calls}
    tasks = {(step.key, place): task for step in run.steps for place, (_, task) in enumerate(step.tasks)}
    origins = {step.key: tuple(step.origin) for step in run.steps if step.origin}
    signs = {}
    for call in calls:
        story = stories.get(call.number)
        about = story.title if story else tasks.get(origins.get(call.step))  # type: ignore[arg-type]
        asked = "\n".join(message.text for message in call.prompt if message.role == "user")
        if sign := next((marker for marker in markers_of(about) if marker in asked), None):
            signs[call.number] = sign
    return signs


def _by_prompt(calls: list[Exchange]) -> dict[int, str]:
    """Code may make its first calls at once and in any order, so each is known by a line that no other has."""
    prompts = {call.number: "\n".join(message.text for message in call.prompt) for call in calls}
    signs = {}
    for call in calls if len(calls) > 1 else ():
        others = [text for number, text in prompts.items() if number != call.number]
        lines = [line.strip() for line in prompts[call.number].split("\n") if line.strip()]
        pieces = (piece for line in lines for piece in (opening(line), line[-60:].strip()))
        if sign := next((piece for piece in pieces if not any(piece in other for other in others)), None):
            signs[call.number] = sign
    return signs


def _reply(run: Recorded, call: Exchange, kind: str | None, when: str | None) -> Any:
    reply: dict[str, Any] = {"when": when} if when else {}
    if call.error:
        reply |= _failure(call.error)
    elif call.stop == "broken":
        reply["error"] = 503
    else:
        reply |= _said(call, kind) | _tool_calls(call)
        reply |= {"stop": call.stop} if call.stop != "done" else {}
    if run.record.error and run.record.error.kind == "budget" and call.reply is not None:
        reply["usage"] = {"input_tokens": call.input_tokens, "output_tokens": call.output_tokens}
    return reply["text"] if reply.keys() == {"text"} else reply


def _failure(error: CallError) -> dict[str, Any]:
    if error.status:
        said = re.search(r"answered HTTP \d+: (.*)\.", error.message, re.DOTALL)
        return {"error": error.status} | ({"text": said[1]} if said else {})
    return {"error": "timeout" if error.kind == "timeout" else "unreachable" if error.transient else 400}


def _said(call: Exchange, kind: str | None) -> dict[str, Any]:
    text = call.reply or ""
    with contextlib.suppress(ValueError):
        data, fields = read_json(text), _FIELDS_OF.get(kind or "", set())
        if isinstance(data, dict) and data and data.keys() <= fields and None not in data.values():
            return data
        if kind == "memory" and isinstance(data, dict) and isinstance(facts := data.get("facts"), list):
            # A test's memory starts empty, so it has no fact to contradict.
            return {"data": {"facts": [one | {"contradicts": []} if isinstance(one, dict) else one for one in facts]}}
    return {"text": text} if text or not call.tool_calls else {}


def _tool_calls(call: Exchange) -> dict[str, Any]:
    asked = [
        {"tool": use.tool} | ({"args": use.args} if isinstance(use.args, dict) and use.args else {})
        for use in call.tool_calls
    ]
    return {"calls": asked} if len(asked) > 1 else asked[0] if asked else {}
