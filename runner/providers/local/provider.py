from collections.abc import Callable
from pathlib import Path
from typing import Any

from runner.core.errors import Refused
from runner.kinds.provider import Thinking, no_control
from runner.providers.chat_completions import ChatCompletions


class Local(ChatCompletions):
    """Runs a small model on this machine's CPU, with no key and at no cost.

    It needs the `local` extra. `local` is SmolLM2-1.7B-Instruct and `local:tiny` is SmolLM2-135M-Instruct, both under
    the Apache 2.0 licence. `local:FILE.gguf` is your own chat model, and its path may be absolute, start with `~`, or
    be relative to the repo's root.

    On first use, a pinned revision is downloaded from Hugging Face, verified and converted. `local` then takes 1.8 GB
    of disk. An interrupted download continues where it stopped. `HF_ENDPOINT` names a mirror, and `XDG_CACHE_HOME`
    moves the folder of models. You may delete that folder while Cronograph is not running.

    Calls are answered one at a time, so parallel nodes wait for each other. A reply always has the shape of its
    `output_schema`. Tools work best if the agent has only one.

    Small models tend to copy the last text that they read, so an agent's `instructions` are sent again after fetched
    text.

    Each Cronograph process starts its own server for each model, which listens on loopback with a random key and ends
    with that process. It uses one thread for each physical core that it is allowed.
    """

    name = "local"
    free = True
    call_seconds = 1800
    default_temperature = 0
    one_call_at_a_time = True
    needs_reminding = True
    uses_proxies = False  # a proxy must not get loopback calls

    def thinking(self, model: str, level: str, max_tokens: int) -> Thinking:
        return no_control(level, thinks=model.endswith(".gguf"))

    def check_name(self, model: str) -> None:
        if model not in ("", "tiny") and not model.endswith(".gguf"):
            raise Refused(f"There is no embedded model {model!r}.", "Use `local`, `local:tiny` or `local:FILE.gguf`.")

    def serve(self, model: str, root: Path, progress: Callable[[str, int, int | None], None]) -> Any:
        from runner.providers.local.serving import serve

        return serve(model, root, progress)

    def check_files(self, model: str, root: Path) -> tuple[bool, str]:
        from runner.providers.local.serving import check_files

        return check_files(model, root)
