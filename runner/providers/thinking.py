"""How each family of models is told to think, whichever provider serves it. All count it within the token limit."""

import re

from runner.kinds.provider import Thinking, no_control

_LEAST_BUDGET = 1024
_SHARES = {"low": 0.0, "medium": 0.3, "high": 0.6}
_CLAUDE_WITHOUT = r"claude-(v?2|instant|3-(5|haiku|sonnet|opus))"
_CLAUDE_BY_BUDGET = r"claude-(3-7|4-|(haiku|sonnet|opus)-4(?!-[6-9](?!\d)))"
_CLAUDE_ALWAYS = r"claude-(fable|mythos|(opus|sonnet)-(5-[5-9](?!\d)|[6-9]))"
_GPT_WITHOUT = r"(chat)?gpt-(3|4)|o1-(mini|preview)|gpt-[\d.]+-chat"
_GPT_ALWAYS = r"o\d|codex|gpt-oss|gpt-[\d.]+-(pro|astra)|gpt-5(\.[12])?-codex|gpt-6\.\d+-sol"


def always_thinks(least: str) -> str:
    return f"cannot turn its thinking off, so `reasoning: off` is sent as {least}"


def budget(level: str, least: int, max_tokens: int) -> int:
    """From the least that the model takes, upwards, with room left for the reply."""
    return least + int((max_tokens - least) * _SHARES[level])


def too_short(least: int) -> str:
    return f"thinks only if `max_tokens` is over {least:,}, so `reasoning` is sent as off"


def of_claude(model: str, level: str, max_tokens: int) -> Thinking:
    name, off = model.replace(".", "-"), {"thinking": {"type": "disabled"}}
    if re.search(_CLAUDE_WITHOUT, name):
        return no_control(level, thinks=False)
    if level == "off":
        if re.search(_CLAUDE_ALWAYS, name):
            return Thinking({"output_config": {"effort": "low"}}, sampling=False, note=always_thinks("low"))
        return Thinking(off)
    if "claude" in name and not re.search(_CLAUDE_BY_BUDGET, name):
        return Thinking({"thinking": {"type": "adaptive"}, "output_config": {"effort": level}}, sampling=False)
    if max_tokens <= _LEAST_BUDGET:
        return Thinking(off, note=too_short(_LEAST_BUDGET))
    tokens = budget(level, _LEAST_BUDGET, max_tokens)
    return Thinking({"thinking": {"type": "enabled", "budget_tokens": tokens}}, sampling=False)


def of_gpt(model: str, level: str) -> Thinking:
    """A name that is not OpenAI's is sent the level as it is, and its server may refuse it."""
    if re.match(_GPT_WITHOUT, model):
        return no_control(level, thinks=model.startswith("o1"))
    effort, note = "none" if level == "off" else level, ""
    if re.match(r"gpt-5-pro", model):
        effort = "high"
    elif re.match(r"gpt-[\d.]+-pro", model) and level in ("off", "low"):
        effort = "medium"
    elif level == "off" and re.match(_GPT_ALWAYS, model):
        effort = "low"
    elif level == "off" and re.match(r"gpt-5(-|$)", model):
        return Thinking({"reasoning_effort": "minimal"}, sampling=False)
    if effort not in (level, "none"):
        note = always_thinks(effort) if level == "off" else f"has no `reasoning: {level}`, so it is sent {effort}"
    sampling = effort == "none" or not re.match(r"o\d|gpt-\d|codex", model)
    return Thinking({"reasoning_effort": effort}, sampling, note)


def claude_cache_minimum(model: str) -> int | None:
    """The shortest start of a prompt that is cached, in tokens."""
    name = model.replace(".", "-")
    if "claude" not in name:
        return None
    if re.search(r"haiku-4-5|opus-4-[56]", name):
        return 4096
    return 2048 if re.search(r"haiku|sonnet-4-6|opus-4-7", name) else 1024
