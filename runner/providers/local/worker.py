"""The child process that holds llama.cpp. It is run as a script and imports nothing of Cronograph's.

It reads one line of JSON settings, prints one line of JSON when it is ready, and lives until its input closes,
which happens however the parent ends.
"""

import json
import os
import signal
import sys
import threading
from http.client import HTTPConnection
from typing import Any


def main() -> None:
    # A service manager signals every process at once, and a daemon that drains still needs its model.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    settings = json.loads(sys.stdin.readline())
    parent = threading.Thread(target=_end_with_parent, daemon=True)
    parent.start()
    server = _start(settings)
    address = server.listening_address
    ready = json.dumps({"address": address, "context_tokens": _context_tokens(address, settings["api_key"])})
    # From here on nobody reads the output, and llama.cpp's errors may quote prompts.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stderr.fileno())
    print(f"\n{ready}", flush=True)
    os.dup2(nowhere, sys.stdout.fileno())
    parent.join()


def _end_with_parent() -> None:
    # Not through sys.stdin, whose lock would abort the interpreter as it exits after a failed start.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _start(settings: dict[str, Any]) -> Any:
    # Threads that spin while they wait starve each other on a busy machine. OpenMP reads this as it loads.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = settings["path"]
    params.model_alias = {"local"}
    params.chat_template = settings["chat_template"]
    params.n_ctx = settings["context_tokens"]
    params.n_parallel = 1  # calls queue, and each gets the whole context
    params.cache_ram_mib = 0  # by default, gigabytes of past prompts are kept
    params.cpuparams.n_threads = settings["threads"]
    params.cpuparams_batch.n_threads = settings["threads"]
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [settings["api_key"]]
    params.ui = False
    params.verbosity = 1  # errors only
    return xllamacpp.Server(params)


def _context_tokens(address: str, api_key: str) -> int:
    """Less than was asked for, if the model was trained on less."""
    connection = HTTPConnection(address.removeprefix("http://"))
    connection.request("GET", "/props", headers={"Authorization": f"Bearer {api_key}"})
    return int(json.load(connection.getresponse())["default_generation_settings"]["n_ctx"])


if __name__ == "__main__":
    main()
