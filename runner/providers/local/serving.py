"""The embedded model: llama.cpp on this machine, behind an OpenAI-compatible endpoint."""

import os
import threading
from importlib.util import find_spec
from pathlib import Path

from runner.core.errors import RunError, install_hint
from runner.inference.hub import HubModel, OnProgress
from runner.providers.local.catalog import MODELS, OTHER_MODEL_HINT
from runner.providers.local.server import Endpoint, Server, start, stop

_FILE_HINT = "Use local, local:tiny, or local:FILE.gguf with a path that is absolute or relative to the repo's root."

_locks: dict[HubModel | Path, threading.Lock] = {}
_servers: dict[HubModel | Path, Server] = {}


def serve(name: str, root: Path, progress: OnProgress) -> Endpoint:
    """The endpoint of `local:NAME`, or of `local` if `name` is empty.

    Ask before every call: it is cheap once the server runs, and replaces a server that has died.
    """
    model = _find(name, root)
    with _locks.setdefault(model, threading.Lock()):
        server = _servers.get(model)
        if server and server.process.poll() is not None:
            stop(server.process)  # closes its pipes
            server = None
        if server is None:
            server = _start_file(model) if isinstance(model, Path) else _start_named(model, progress)
            _servers[model] = server
        return server.endpoint


def check_files(name: str, root: Path) -> tuple[bool, str]:
    from runner.inference.cache import cached_path

    if find_spec("xllamacpp") is None:
        raise RunError("model", "The embedded model is not installed.", install_hint("local"))
    if isinstance(model := _find(name, root), Path):
        if not model.is_file():
            raise RunError("model", "There is no such file.")
    elif not cached_path(model, ".gguf").exists():
        return False, f"Its first run downloads {model.download_size / 1e9:.1f} GB."
    return True, "It is on this machine."


def _find(name: str, root: Path) -> HubModel | Path:
    # Unlike their Path counterparts, these two do not raise on an unknown ~user or a loop of links.
    return MODELS.get(name) or Path(os.path.realpath(root / os.path.expanduser(name)))  # noqa: PTH111


def _start_named(model: HubModel, progress: OnProgress) -> Server:
    from runner.providers.local.cache import obtain

    _require("xllamacpp", "gguf", "numpy")
    template = Path(__file__).with_name("smollm2.jinja").read_text(encoding="utf-8")
    hint = f"If the file is damaged, delete it and it is downloaded again. {OTHER_MODEL_HINT}"
    return start(obtain(model, progress), template, hint)


def _start_file(path: Path) -> Server:
    hint = "Check that the file is a chat model in GGUF format, and that its download finished."
    try:
        if not path.is_file():
            raise RunError("model", f"There is no model file at {path}.", _FILE_HINT)
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise RunError("model", f"Cannot read the model file {path}: {error.strerror}.", _FILE_HINT) from error
    if magic != b"GGUF":
        raise RunError("model", f"{path} is not a GGUF file.", hint)
    _require("xllamacpp")
    return start(path, "", hint)


def _require(*packages: str) -> None:
    if missing := [package for package in packages if find_spec(package) is None]:
        message = f"The embedded model needs the 'local' extra (missing: {', '.join(missing)})."
        raise RunError("model", message, install_hint("local"))
