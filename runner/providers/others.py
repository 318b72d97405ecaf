"""The providers that are known only through LangChain's `init_chat_model`, under its names for them."""

from types import SimpleNamespace
from typing import Any

from runner.kinds.provider import Provider


class ByName(Provider):
    """Calls a model through LangChain's package for this provider, which you install beside Cronograph."""

    def chat_model(self, model: str, **options: Any) -> Any:
        from langchain.chat_models import init_chat_model

        return init_chat_model(model, model_provider=self.name, **options)


_NAMED_ALIKE = ("baseten", "deepseek", "fireworks", "groq", "together")
# Each one's `price_id` and `variables`.
_TABLE: dict[str, tuple[str | None, dict[str, tuple[str, ...]]]] = {
    **{name: (name, {"api_key": (f"{name.upper()}_API_KEY",)}) for name in _NAMED_ALIKE},
    **{name: (None, {"api_key": (f"{name.upper()}_API_KEY",)}) for name in ("nvidia", "upstage")},
    **{name: ("aws", {}) for name in ("anthropic_bedrock", "bedrock_mantle_anthropic", "bedrock_mantle_openai")},
    **{name: ("google", {}) for name in ("google_anthropic_vertex", "google_vertexai")},
    **{name: (None, {}) for name in ("huggingface", "ibm", "litellm")},
    "azure_ai": ("azure", {}),
    "cohere": ("cohere", {"cohere_api_key": ("COHERE_API_KEY",)}),
    "meta": ("meta", {}),
    "mistralai": ("mistral", {"api_key": ("MISTRAL_API_KEY",)}),
    "perplexity": ("perplexity", {"api_key": ("PPLX_API_KEY", "PERPLEXITY_API_KEY")}),
    "xai": ("x-ai", {"api_key": ("XAI_API_KEY",)}),
}
PROVIDERS = SimpleNamespace()
for name, (price_id, variables) in _TABLE.items():
    setattr(PROVIDERS, name, type(name, (ByName,), {"name": name, "price_id": price_id, "variables": variables}))
