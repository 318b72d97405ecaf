"""Counts tokens with no tokenizer, erring high, so that a limit on input is also a limit on cost.

It is an estimate: random letters, and some languages on a small vocabulary, take more tokens than it says.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

# Up to four letters of a word count as one, with the space before them. So does any other ASCII character.
# Letters that are rare in English start a new piece, as they do in tokenizers that were trained on it.
_ASCII_PIECE = re.compile(r" ?[jkqzJKQZ][aeiouy]?| ?[A-Za-z][a-il-pr-y]{0,3}| ?[!-/:-~]| {1,4}|[\x00-\x7f]")
_PER_MESSAGE = 8
_FOR_TOOL_USE = 600  # providers add their own instructions on how to call tools
_CUT_MARK = "\n[cut]"


def estimate(text: str) -> int:
    plain = len(text.encode("ascii", "ignore"))
    other_bytes, other_characters = len(text.encode(errors="replace")) - plain, len(text) - plain
    # A small vocabulary spells other scripts almost byte by byte.
    return len(_ASCII_PIECE.findall(text)) + other_bytes - other_characters // 2


def _extras(messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]], schema: Any) -> str:
    """What is sent beside the text, and cannot be cut."""
    parts = [*tools, schema, *(message.tool_calls for message in messages if isinstance(message, AIMessage))]
    return "".join(json.dumps(part, ensure_ascii=False) for part in parts if part)


def _framing(messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]]) -> int:
    return _PER_MESSAGE * len(messages) + (_FOR_TOOL_USE if tools else 0)


def at_most(messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]], schema: Any) -> int:
    """A bound that no tokenizer exceeds: one token a byte."""
    text = "".join(message.text for message in messages) + _extras(messages, tools, schema)
    return len(text.encode(errors="replace")) + _framing(messages, tools)


def fit(
    messages: list[BaseMessage], tools: Sequence[dict[str, Any]], schema: Any, limit: int
) -> list[BaseMessage] | None:
    """The messages with the longest cut until all fit, or None if the system message and tools leave no room."""
    if at_most(messages, tools, schema) <= limit:
        return messages
    sizes = {place: estimate(message.text) for place, message in enumerate(messages) if message.type != "system"}
    fixed = "".join(message.text for message in messages if message.type == "system") + _extras(messages, tools, schema)
    room = limit - estimate(fixed) - _framing(messages, tools)
    if sum(sizes.values()) <= room:
        return messages
    fitted = list(messages)
    for left, place in zip(range(len(sizes), 0, -1), sorted(sizes, key=sizes.__getitem__), strict=True):
        share = min(sizes[place], room // left)
        if share < sizes[place]:
            if share <= estimate(_CUT_MARK):
                return None
            text = _first(messages[place].text, share - estimate(_CUT_MARK)) + _CUT_MARK
            fitted[place] = messages[place].model_copy(update={"content": text})
        room -= share
    return fitted


def _first(text: str, tokens: int) -> str:
    low, high = 0, min(len(text), tokens * 6)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if estimate(text[:middle]) <= tokens else (low, middle - 1)
    return text[:low]
