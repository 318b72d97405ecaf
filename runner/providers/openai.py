from typing import Any, ClassVar

from runner.providers.chat_completions import ChatCompletions, with_client
from runner.providers.others import ByName


class OpenAI(ChatCompletions):
    name = price_id = "openai"
    default_url = "https://api.openai.com/v1"
    variables: ClassVar = {
        "api_key": ("OPENAI_API_KEY",),
        "base_url": ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
        "organization": ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION"),
        "project": ("OPENAI_PROJECT_ID",),
        "proxy": ("OPENAI_PROXY",),
    }


class AzureOpenAI(ByName):
    name = "azure_openai"
    price_id = "azure"
    variables: ClassVar = {
        "api_key": ("AZURE_OPENAI_API_KEY",),
        "api_version": ("OPENAI_API_VERSION",),
        "azure_ad_token": ("AZURE_OPENAI_AD_TOKEN",),
        "azure_endpoint": ("AZURE_OPENAI_ENDPOINT",),
    }

    def chat_model(self, model: str, **options: Any) -> Any:
        return super().chat_model(model, **with_client(options, trust_env=True))
