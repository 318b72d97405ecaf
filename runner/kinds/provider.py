"""What a model provider states. Lint loads every provider, so each imports its libraries where it uses them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple


class Thinking(NamedTuple):
    """How a model is asked for a level of `reasoning`."""

    fields: dict[str, Any]
    """For the body of the request."""
    sampling: bool = True
    """Whether the model then takes a temperature, `top_p` and `top_k`."""
    note: str = ""
    """If it cannot do as asked, the rest of a sentence that starts with the model's name."""


def no_control(level: str, *, thinks: bool) -> Thinking:
    met = level == "off" and not thinks
    return Thinking({}, note="" if met else f"has no known control for thinking, so `reasoning: {level}` is not sent")


class Provider:
    """The base of a model provider.

    Set `name`, and set `free = True` if calls cost nothing. Otherwise an alias gives the `price`. Write
    `chat_model(model, **options)`, which returns a LangChain chat model. The options are `max_tokens`, `timeout` and
    `max_retries`, and also `base_url`, `api_key` and `temperature` if they are set.

    Its other attributes and methods may change between releases.
    """

    name: ClassVar[str]
    free = False

    def chat_model(self, model: str, **options: Any) -> Any:
        """A LangChain chat model. `options` has `max_tokens`, `timeout` and `max_retries`, and if they are set,
        `base_url`, `api_key` and `temperature`."""
        raise NotImplementedError

    price_id: str | None = None
    """Its name in genai-prices."""
    variables: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """By option, the variables that its client would read. The first that is set is passed to it."""
    default_url: str | None = None
    """Stated only if `variables` is complete. A client then takes nothing from the environment by itself."""
    call_seconds = 300
    default_temperature: float | None = None
    one_call_at_a_time = False
    has_batches = False
    needs_reminding = False
    """Whether its models must be told their task again after fetched text."""
    unreachable_hint = "Check the network and the base URL."
    missing_model_hint = ""
    extra: str | None = None
    """The extra of this project that installs its client."""

    def check_name(self, model: str) -> None:
        """Raises Refused if no model can have this name."""

    def full_url(self, base_url: str) -> str:
        return base_url

    def serve(self, model: str, root: Path, progress: Callable[[str, int, int | None], None]) -> Any:
        """The endpoint of a server that it starts itself. None if settings and variables give the address."""

    def ask(self, send: Callable[..., Any], request: Any) -> Any:
        """One live call. `send` takes further options for the chat model, and gives its reply."""
        return send(**request.body)

    def thinking(self, model: str, level: str, max_tokens: int) -> Thinking:
        """What it sends must keep the thinking within `max_tokens`."""
        return no_control(level, thinks=True)

    def cache_minimum(self, model: str) -> int | None:
        """If it caches a prompt only when asked, the fewest tokens that it caches."""

    def cached(self, text: str) -> list[Any]:
        """The content of a system message that asks for that."""
        return [{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]

    def writes_cache_unasked(self, model: str) -> bool:
        """Whether any input may be billed at the price of writing to the cache."""
        return False

    def count_input(self, chat: Any, request: Any) -> int | None:
        """The provider's own count of a request's messages and tools, if it offers one."""

    def batches(self, access: Any) -> Any:
        """If it `has_batches`, its `BatchApi` (runner/records/batches.py)."""

    def check_files(self, model: str, root: Path) -> tuple[bool, str] | None:
        """For `doctor`, if the model is on this machine: whether it is ready, and what to say."""

    def model_list(self, base_url: str, api_key: str) -> tuple[str, dict[str, str]] | None:
        """For `doctor`: the URL and headers of a request that lists its models."""
