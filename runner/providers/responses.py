"""OpenAI's Responses API, for the models and the calls that Chat Completions refuses."""

import re
from collections.abc import Callable
from typing import Any

_ONLY = (
    r"codex|computer-use|gpt-5\.6-sol"
    r"|(gpt|o\d)\S*-(pro|codex|deep-research|daybreak|cyber|rosalind|law|healthcare)(-|$)"
)


def is_needed(request: Any) -> bool:
    name, effort = request.model.name, request.body.get("reasoning_effort")
    if re.match(_ONLY, name):
        return True
    thinks = effort not in (None, "none")
    return bool(request.tools and (re.match(r"gpt-[6-9]", name) or (thinks and re.match(r"gpt-5\.[4-9]", name))))


def ask(send: Callable[..., Any], request: Any) -> Any:
    """Nothing is stored at the provider, so thinking comes back encrypted, to be sent again with a tool's result."""
    body = request.body | {"max_output_tokens": request.max_tokens}
    if effort := body.pop("reasoning_effort", None):
        body["reasoning"] = {"effort": effort}
    text = {"verbosity": body.pop("verbosity")} if "verbosity" in body else {}
    if request.schema and not request.tools:
        text["format"] = {"type": "json_schema", "name": "reply", "schema": request.schema, "strict": False}
    if text:
        body["text"] = body.get("text", {}) | text
    include = ["reasoning.encrypted_content"]
    return send(settings={"use_responses_api": True}, store=False, include=include, extra_body=body)
