"""Counts tokens with no tokenizer, in two ways, and cuts input to fit both.

The estimate errs high on ordinary text, but random letters and some languages take more tokens than it says. The bound,
one token a byte, holds for any text. Against SmolLM2's tokenizer the estimate is about 1.3 times the real count for
English, 1.4 for Chinese, 1.0 for Korean, 0.9 for German, 0.8 for Finnish and 0.7 for random letters. No hosted
tokenizer was measured.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from runner.language.input_bound import most_input_tokens
from runner.models.replies import blocks_of

# Up to four letters of a word count as one, with the space before them. So does any other ASCII character.
# Letters that are rare in English start a new piece, as they do in tokenizers that were trained on it.
_ASCII_PIECE = re.compile(r" ?[jkqzJKQZ][aeiouy]?| ?[A-Za-z][a-il-pr-y]{0,3}| ?[!-/:-~]| {1,4}|[\x00-\x7f]")
_PER_MESSAGE = 8
_FOR_TOOL_USE = 600  # providers add their own instructions on how to call tools
_CUT_MARK = "\n[cut]"
_SHOWN_BLOCKS = ("text", "tool_use", "function_call")


def estimate(text: str) -> int:
    plain = len(text.encode("ascii", "ignore"))
    other_bytes, other_characters = len(text.encode(errors="replace")) - plain, len(text) - plain
    # A small vocabulary spells other scripts almost byte by byte.
    return len(_ASCII_PIECE.findall(text)) + other_bytes - other_characters // 2


def _bytes(text: str) -> int:
    """Some tokenizers normalise first, which spells out a ligature such as U+FDFA in many letters."""
    return max(len(form.encode(errors="surrogatepass")) for form in (text, unicodedata.normalize("NFKC", text)))


def _extras(messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]], schema: Any) -> str:
    """What is sent beside the text, and cannot be cut."""
    parts = [*tools, schema, *(message.tool_calls for message in messages if isinstance(message, AIMessage))]
    return "".join(json.dumps(part, ensure_ascii=False) for part in parts if part)


def _framing(messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]]) -> int:
    return _PER_MESSAGE * len(messages) + (_FOR_TOOL_USE if tools else 0)


def _thinking(messages: Sequence[BaseMessage]) -> int:
    """Thinking that goes back with a tool's result is billed in full, although we hold only a summary or a handle."""
    total = 0
    for message in messages:
        blocks = blocks_of(message) if message.type == "ai" else []
        if hidden := [block for block in blocks if block.get("type") not in _SHOWN_BLOCKS]:
            usage = getattr(message, "usage_metadata", None)
            total += usage["output_tokens"] if usage else _bytes(json.dumps(hidden, ensure_ascii=False))
    return total


def beside_the_prompt(messages: Sequence[BaseMessage], schema: Any) -> int:
    """A bound on what a count of the messages and tools may leave out."""
    return _thinking(messages) + _bytes(_extras((), (), schema))


def at_most(messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]], schema: Any) -> int:
    """A bound that no tokenizer exceeds: one token a byte."""
    texts = [*(message.text for message in messages), _extras(messages, tools, schema)]
    return sum(map(_bytes, texts)) + _thinking(messages) + _framing(messages, tools)


def fit(
    messages: list[BaseMessage], tools: Sequence[dict[str, Any]], schema: Any, limit: int
) -> list[BaseMessage] | None:
    """The messages with the longest cut until all fit, or None if the system message and tools leave no room.

    What it gives is within `limit` by the estimate, and within `most_input_tokens(limit)` by the bound.
    """
    if at_most(messages, tools, schema) <= limit:
        return messages
    fixed = "".join(message.text for message in messages if message.type == "system") + _extras(messages, tools, schema)
    fitted = _cut(messages, estimate, limit - estimate(fixed) - _framing(messages, tools))
    if fitted and (excess := at_most(fitted, tools, schema) - most_input_tokens(limit)) > 0:
        return _cut(fitted, _bytes, sum(_bytes(one.text) for one in fitted if one.type != "system") - excess)
    return fitted


def _cut(messages: list[BaseMessage], size: Callable[[str], int], room: int) -> list[BaseMessage] | None:
    """`room` is for all but the system message."""
    sizes = {place: size(message.text) for place, message in enumerate(messages) if message.type != "system"}
    if sum(sizes.values()) <= room:
        return messages
    if not sizes:
        return None
    fitted = list(messages)
    for left, place in zip(range(len(sizes), 0, -1), sorted(sizes, key=sizes.__getitem__), strict=True):
        share = min(sizes[place], room // left)
        if share < sizes[place]:
            if share <= size(_CUT_MARK):
                return None
            text = _first(messages[place].text, size, share - size(_CUT_MARK)) + _CUT_MARK
            fitted[place] = messages[place].model_copy(update={"content": text})
        room -= share
    return fitted


def _first(text: str, size: Callable[[str], int], most: int) -> str:
    low, high = 0, min(len(text), most * 6)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if size(text[:middle]) <= most else (low, middle - 1)
    return text[:low]
