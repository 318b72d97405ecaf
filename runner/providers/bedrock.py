"""Amazon Bedrock, through its Converse API."""

import math
import re
from collections.abc import Callable
from typing import Any, ClassVar

from runner.kinds.provider import Provider, Thinking, no_control
from runner.providers import thinking

_KEYS = ("aws_access_key_id", "aws_secret_access_key", "aws_session_token")


class Bedrock(Provider):
    """Calls a model on Amazon Bedrock through its Converse API, as in `bedrock:MODEL_ID`.

    Set `AWS_REGION`. With no key or profile, AWS's library looks for the machine's role. An alias's `options` are sent
    as the model's additional request fields, apart from `guardrailConfig`. `reasoning` works for Claude, GPT and Nova
    2.
    """

    name = extra = "bedrock"
    price_id = "aws"
    variables: ClassVar = {
        **{key: (key.upper(),) for key in _KEYS},
        "api_key": ("AWS_BEARER_TOKEN_BEDROCK",),
        "base_url": ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME",),
        "profile_name": ("AWS_PROFILE",),
        "region_name": ("AWS_REGION", "AWS_DEFAULT_REGION"),
    }

    def chat_model(self, model: str, **options: Any) -> Any:
        from langchain_aws import ChatBedrockConverse

        return ChatBedrockConverse(
            model=model,
            client=_client("bedrock-runtime", options.get("base_url"), options),
            bedrock_client=_client("bedrock", None, options),
            max_tokens=options["max_tokens"],
            temperature=options.get("temperature"),
        )

    def thinking(self, model: str, level: str, max_tokens: int) -> Thinking:
        if "claude" in model:
            return thinking.of_claude(model, level, max_tokens)
        if gpt := re.search(r"openai\.(gpt-.*)", model):
            found = thinking.of_gpt(gpt[1], level)
            if "gpt-oss" in model or not found.fields:
                return found
            return found._replace(fields={"reasoning": {"effort": found.fields["reasoning_effort"]}})
        if "amazon.nova-2" not in model:
            return no_control(level, thinks=not re.search(r"amazon\.|meta\.", model))
        if level == "off":
            return Thinking({"reasoningConfig": {"type": "disabled"}})
        note = "takes no token limit with `reasoning: high`, so it is sent medium" if level == "high" else ""
        effort = "medium" if note else level
        return Thinking({"reasoningConfig": {"type": "enabled", "maxReasoningEffort": effort}}, note=note)

    def cache_minimum(self, model: str) -> int | None:
        return thinking.claude_cache_minimum(model)

    def cached(self, text: str) -> list[Any]:
        return [{"type": "text", "text": text}, {"cachePoint": {"type": "default"}}]

    def ask(self, send: Callable[..., Any], request: Any) -> Any:
        fields = request.body
        guardrail = {"guardrailConfig": fields.pop("guardrailConfig")} if "guardrailConfig" in fields else {}
        return send(additional_model_request_fields=fields, **guardrail)


class BedrockConverse(Bedrock):
    """This is LangChain's name for `bedrock`, and works in the same way."""

    name = "bedrock_converse"


def _client(service: str, url: str | None, options: dict[str, Any]) -> Any:
    """Made here because LangChain's, even with an API key, searches for credentials as far as the machine's role."""
    import boto3
    from botocore import UNSIGNED
    from botocore.config import Config

    names = ("profile_name",) if "profile_name" in options else _KEYS
    session = boto3.Session(**{name: options.get(name) for name in (*names, "region_name")})
    if not session.region_name:
        raise ValueError("It has no region. Set AWS_REGION, such as us-east-1.")
    key, seconds = options.get("api_key"), math.ceil(options["timeout"])
    unsigned = {"signature_version": UNSIGNED} if key else {}
    config = Config(retries={"total_max_attempts": 1}, connect_timeout=seconds, read_timeout=seconds, **unsigned)
    client = session.client(service, endpoint_url=url, config=config)

    def add_key(request: Any, **_: Any) -> None:
        request.headers["Authorization"] = f"Bearer {key}"

    if key:
        client.meta.events.register("before-send", add_key)
    return client
