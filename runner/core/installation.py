"""How this Cronograph was installed, and so how an extra is added to it."""

import json
import shlex
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname


def source_record() -> dict[str, Any]:
    """What the installer wrote down about where it came from (PEP 610), which may be nothing."""
    return dict(json.loads(metadata.distribution("cronograph").read_text("direct_url.json") or "{}"))


def local_path(url: str) -> Path | None:
    return Path(url2pathname(urlsplit(url).path)) if url.startswith("file:") else None


def command_to_add(extra: str) -> str:
    """It never asks an index for `cronograph`, since a package of that name there is not this project."""
    split = (line.partition(";") for line in metadata.distribution("cronograph").requires or ())
    packages = [package.strip() for package, _, marker in split if extra in shlex.split(marker)]
    tool = _uv_tool_with(extra, Path(sys.prefix, "uv-receipt.toml"))
    return shlex.join(["uv", "tool", "install", tool]) if tool else command_to_install(packages)


def command_to_install(packages: list[str]) -> str:
    """Into this environment, which a bare `pip` may not be."""
    if (environment := Path(sys.prefix)).joinpath("pipx_metadata.json").is_file():
        return shlex.join(["pipx", "inject", environment.name, *packages])
    if (metadata.distribution("cronograph").read_text("INSTALLER") or "").strip() == "uv":  # it installs no pip
        return shlex.join(["uv", "pip", "install", "--python", sys.executable, *packages])
    return shlex.join([sys.executable, "-m", "pip", "install", *packages])


def _uv_tool_with(extra: str, receipt: Path) -> str | None:
    """An upgrade removes whatever uv's receipt does not list, so a plain install is repeated, with the extra."""
    asked = tomllib.loads(receipt.read_text(encoding="utf-8"))["tool"]["requirements"] if receipt.is_file() else []
    record = source_record()
    url, vcs = record.get("url", ""), record.get("vcs_info")
    gone = (path := local_path(url)) and not path.exists()
    if len(asked) != 1 or not url or gone or "subdirectory" in record or "editable" in asked[0]:
        return None
    if vcs:
        url = f"git+{url}@{vcs['requested_revision']}" if vcs.get("requested_revision") else f"git+{url}"
    return f"cronograph[{','.join(sorted({extra, *asked[0].get('extras', ())}))}] @ {url}"
