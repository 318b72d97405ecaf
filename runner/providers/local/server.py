"""Runs llama.cpp in a child process, where it can neither crash this one, write to its streams nor delay its exit."""

import atexit
import json
import re
import secrets
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from runner.core.errors import RunError
from runner.inference.cores import usable_cores

_MAX_CONTEXT_TOKENS = 8192
"""Limit: The embedded model's context is {} tokens, or fewer if your own model was trained on fewer. The reply gets at
most half, and the input is cut to fit.
"""


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str = field(repr=False)
    context_tokens: int


@dataclass(frozen=True)
class Server:
    endpoint: Endpoint
    process: subprocess.Popen[bytes]


def start(path: Path, chat_template: str, hint: str) -> Server:
    """An empty `chat_template` stands for the file's own. `hint` says what to do if the file does not load."""
    api_key = secrets.token_hex(24)
    settings = {
        "path": str(path),
        "chat_template": chat_template,
        "context_tokens": _MAX_CONTEXT_TOKENS,
        "threads": usable_cores(),
        "api_key": api_key,
    }
    process = subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("worker.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,  # what Ctrl-C means is for this process to decide
    )
    atexit.register(stop, process)
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError):  # a child that is gone already is reported below
        process.stdin.write(json.dumps(settings).encode() + b"\n")
        process.stdin.flush()
    log = []
    for line in process.stdout:
        if line.startswith(b'{"address"'):
            ready = json.loads(line)
            return Server(Endpoint(f"{ready['address']}/v1", api_key, ready["context_tokens"]), process)
        log.append(line.decode(errors="replace").strip())
    code = process.wait()
    stop(process)
    raise RunError("model", f"llama.cpp cannot load {path}: {_reason(log, code)}.", hint)


def stop(process: subprocess.Popen[bytes]) -> None:
    # The server holds nothing worth saving. Leaving the block closes the pipes and waits.
    with suppress(BrokenPipeError), process:
        process.kill()


def _reason(log: list[str], code: int) -> str:
    if code == -signal.SIGKILL:
        return "it was killed, probably for lack of memory"
    errors = [match[1] for line in log if (match := re.search(r"\bE (?:\w+: )?(.+)", line))]
    if errors:
        return errors[0].rstrip(".")[:300]
    if code < 0:
        return f"it crashed ({signal.strsignal(-code)})"
    return next((line.rstrip(".")[:300] for line in reversed(log) if line), f"it exited with status {code}")
