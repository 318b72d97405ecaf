import re
from collections.abc import Callable
from typing import Any, ClassVar

from runner.kinds.provider import Provider, Thinking, no_control
from runner.providers.thinking import always_thinks, budget

_LEAST_BUDGET, _MOST_BUDGET = 512, 24_576


class Gemini(Provider):
    """Calls a model through Google's Gemini API, as in `google_genai:gemini-3-flash-preview`.

    `reasoning` sets a thinking budget on Gemini 2.5, and the thinking level from Gemini 3. The Pro models cannot turn
    thinking off, so `off` gives them the lowest level, with a warning.
    """

    name = "google_genai"
    price_id = "google"
    extra = "gemini"
    variables: ClassVar = {"api_key": ("GOOGLE_API_KEY", "GEMINI_API_KEY"), "base_url": ("GOOGLE_GEMINI_BASE_URL",)}

    def chat_model(self, model: str, **options: Any) -> Any:
        from langchain_google_genai import ChatGoogleGenerativeAI

        from runner.models.connections import request_hook

        options |= {"max_retries": 1, "temperature": options.get("temperature")}  # it counts the first try too
        hooks = {"event_hooks": {"request": [request_hook({})]}}
        return ChatGoogleGenerativeAI(model=model, client_args=hooks, use_interactions_api=False, **options)

    def thinking(self, model: str, level: str, max_tokens: int) -> Thinking:
        name, note = model.removeprefix("models/"), ""
        config: dict[str, Any]
        if re.match(r"gemini-(1|2\.0)|gemma", name):
            return no_control(level, thinks=False)
        if not name.startswith("gemini-2.5"):
            sent = level
            if level == "off":
                sent, note = ("low", always_thinks("low")) if "pro" in name else ("minimal", "")
            elif level == "medium" and name.startswith("gemini-3-pro"):
                sent, note = "high", "has no `reasoning: medium`, so it is sent high"
            config = {"thinkingLevel": sent.upper()}
        elif level != "off":
            tokens = budget(level, _LEAST_BUDGET, max(max_tokens, _LEAST_BUDGET))
            config = {"thinkingBudget": min(tokens, _MOST_BUDGET)}
        elif "pro" in name:
            config, note = {"thinkingBudget": 128}, always_thinks("a budget of 128 tokens")
        elif name == "gemini-2.5-flash":  # a later model serves this name, and refuses a budget of 0
            config = {"thinkingBudget": 1}
        else:
            config = {"thinkingBudget": 0}
        return Thinking({"generationConfig": {"thinkingConfig": config}}, note=note)

    def ask(self, send: Callable[..., Any], request: Any) -> Any:
        body = request.body
        return send(http_options={"extra_body": body}) if body else send()
