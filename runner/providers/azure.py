from typing import Any, ClassVar

from runner.providers.chat_completions import NEW_NAME, ChatCompletions, with_client


class AzureOpenAI(ChatCompletions):
    """Calls a deployment on Azure OpenAI, as in `azure_openai:my-deployment`.

    Give the resource's address in `AZURE_OPENAI_ENDPOINT` or in the alias's `base_url`. If the deployment is not named
    after its model, give its alias a `price`. The v1 API is used unless `OPENAI_API_VERSION` is set.
    """

    name = "azure_openai"
    price_id = extra = "azure"
    has_responses = True
    variables: ClassVar = {
        "api_key": ("AZURE_OPENAI_API_KEY",),
        "api_version": ("OPENAI_API_VERSION",),
        "azure_ad_token": ("AZURE_OPENAI_AD_TOKEN",),
        "base_url": ("AZURE_OPENAI_ENDPOINT",),
    }
    missing_model_hint = " On Azure, the name is that of your deployment."

    def chat_model(self, model: str, **options: Any) -> Any:
        """Through the v1 API, unless a dated version is set."""
        from langchain_openai import AzureChatOpenAI

        if not (url := options.pop("base_url", "").rstrip("/")):
            raise ValueError("It has no address. Set AZURE_OPENAI_ENDPOINT, or give its alias a `base_url`.")
        if not (key := options.get("api_key") or options.get("azure_ad_token")):
            raise ValueError("It has no key. Set AZURE_OPENAI_API_KEY, or give its alias an `api_key`.")
        if "api_version" in options and not url.endswith("/openai/v1"):
            del options["max_tokens"]
            whole = url.endswith("/openai") or "/openai/" in url
            options |= {"base_url": url, "azure_endpoint": None} if whole else {"azure_endpoint": url}
            return AzureChatOpenAI(model=model, use_responses_api=False, **with_client(options, trust_env=True))
        headers = {"api-key": key} if "api_key" in options else {}
        options = {name: value for name, value in options.items() if name not in ("api_version", "azure_ad_token")}
        url = url.removesuffix("/openai/v1").removesuffix("/openai") + "/openai/v1"
        return super().chat_model(model, **options | {"base_url": url, "api_key": key, "default_headers": headers})

    def limit_names(self, base_url: str) -> tuple[str, ...]:
        return (NEW_NAME,)

    def model_list(self, base_url: str, api_key: str) -> Any:
        """Its list is of models, and not of deployments."""
