"""The variables that each provider's client would read. They are passed to it, since each repo has its own `.env`."""

_AWS = {
    "aws_access_key_id": ("AWS_ACCESS_KEY_ID",),
    "aws_secret_access_key": ("AWS_SECRET_ACCESS_KEY",),
    "aws_session_token": ("AWS_SESSION_TOKEN",),
    "credentials_profile_name": ("AWS_PROFILE",),
    "region_name": ("AWS_REGION", "AWS_DEFAULT_REGION"),
}
_NAMED_AFTER_THE_PROVIDER = ("baseten", "deepseek", "fireworks", "groq", "nvidia", "openrouter", "together")
VARIABLES: dict[str, dict[str, tuple[str, ...]]] = {
    **{name: {"api_key": (f"{name.upper()}_API_KEY",)} for name in (*_NAMED_AFTER_THE_PROVIDER, "upstage", "xai")},
    **dict.fromkeys(("bedrock", "bedrock_converse"), _AWS),
    "anthropic": {
        "api_key": ("ANTHROPIC_API_KEY",),
        "base_url": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"),
        "proxy": ("ANTHROPIC_PROXY",),
    },
    "azure_openai": {
        "api_key": ("AZURE_OPENAI_API_KEY",),
        "api_version": ("OPENAI_API_VERSION",),
        "azure_ad_token": ("AZURE_OPENAI_AD_TOKEN",),
        "azure_endpoint": ("AZURE_OPENAI_ENDPOINT",),
    },
    "cohere": {"cohere_api_key": ("COHERE_API_KEY",)},
    "google_genai": {"api_key": ("GOOGLE_API_KEY", "GEMINI_API_KEY")},
    "mistralai": {"api_key": ("MISTRAL_API_KEY",)},
    "ollama": {"base_url": ("OLLAMA_HOST",)},
    "openai": {
        "api_key": ("OPENAI_API_KEY",),
        "base_url": ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
        "organization": ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION"),
        "project": ("OPENAI_PROJECT_ID",),
        "proxy": ("OPENAI_PROXY",),
    },
    "perplexity": {"api_key": ("PPLX_API_KEY", "PERPLEXITY_API_KEY")},
}
"""By provider and option. The first that is set counts."""
