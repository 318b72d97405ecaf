"""A run's messages, as `runs show --messages` prints them."""

import json
import textwrap
from collections.abc import Iterator

from runner.content.values import dollars, plural, shorten
from runner.records.messages import Exchange, Message, ToolRequest, Transcript

_STOPS = {"cut": "cut off", "filtered": "refused or filtered", "broken": "broken off"}


def lines_of(transcript: Transcript) -> Iterator[str]:
    """By node and task. All text of a run is indented, so none can pass for a heading."""
    if transcript.messages_note:
        yield from ("", transcript.messages_note)
    titles = {number: story.title for story in transcript.stories for number in story.calls}
    first = {one.node: one.number for one in reversed(transcript.messages)}
    for call in sorted(transcript.messages, key=lambda one: (first[one.node], one.task or 0, one.number)):
        about = f": {shorten(titles[call.number], 80)}" if call.number in titles else ""
        yield from ("", f"== {call.node}{f', task {call.task}' if call.task else ''}{about}", _facts(call))
        earlier, rest = transcript.continuation(call)
        if earlier:
            yield f"[the prompt of call {earlier.number}, and then]"
        for message in rest:
            yield from _message(message)
        yield from _ending(call)


def _facts(call: Exchange) -> str:
    facts = [f"Call {call.number}", f"{call.model} (batch)" if call.batched else call.model]
    if call.attempt > 1 or call.superseded:
        facts.append(f"attempt {call.attempt}{' (taken again later)' if call.superseded else ''}")
    if call.reply is not None:
        facts += [f"{plural(call.input_tokens, 'token')} in", f"{call.output_tokens:,} out", dollars(call.cost_usd)]
    return ", ".join(facts)


def _message(message: Message) -> Iterator[str]:
    yield from _block(message.role, "\n".join(filter(None, [message.text, *map(_spelled, message.tool_calls)])))


def _ending(call: Exchange) -> Iterator[str]:
    if call.error:
        yield from _block("failed", call.error.message)
    elif call.reply is None:
        yield "[no reply has come]"
    if call.reply is not None and (call.reply or not call.tool_calls):
        yield from _block(f"reply, {_STOPS[call.stop]}" if call.stop in _STOPS else "reply", call.reply)
    for use in call.tool_calls:
        yield from _block("tool call", _spelled(use))
        yield from ["[it has no result]"] if use.result is None else _block("result", use.result)


def _spelled(call: ToolRequest) -> str:
    return f"{call.tool}({json.dumps(call.args, ensure_ascii=False)})"


def _block(label: str, text: str) -> Iterator[str]:
    yield f"[{label}]"
    yield textwrap.indent(text or "(empty)", "  ")
