from typing import ClassVar

from runner.providers.chat_completions import ChatCompletions


class Ollama(ChatCompletions):
    """Calls a model on your own Ollama server, as in `ollama:llama3.2`, at no cost.

    The server is at `127.0.0.1:11434` unless you set `OLLAMA_HOST` or the alias's `base_url`.
    """

    name = "ollama"
    free = True
    default_url = "127.0.0.1"
    variables: ClassVar = {"base_url": ("OLLAMA_HOST",)}
    call_seconds = 1800
    unreachable_hint = "Is Ollama running?"
    missing_model_hint = " To download it, run: ollama pull {model}"

    def full_url(self, base_url: str) -> str:
        if "://" not in base_url:
            base_url = f"http://{base_url}" if ":" in base_url else f"http://{base_url}:11434"
        return base_url.rstrip("/").removesuffix("/v1") + "/v1"
