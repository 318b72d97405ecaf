"""How this Cronograph was installed, and so how an extra or a package is added to it."""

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
    asked = _asked_of_uv()
    tool = _uv_tool(asked[0], extra) if len(asked) == 1 else None
    return shlex.join(["uv", "tool", "install", tool]) if tool else command_to_install(packages)


def command_to_meet(requirements: list[str]) -> str:
    """It names them all, so that the installer finds versions that fit together, and uv's receipt keeps each."""
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    asked = _asked_of_uv()
    names = {canonicalize_name(Requirement(text).name) for text in requirements}
    if asked and all(one["name"] in names for one in asked[1:]) and (tool := _uv_tool(asked[0])):
        return shlex.join(["uv", "tool", "install", tool, *(word for one in requirements for word in ("--with", one))])
    return command_to_install(with_own_bounds(requirements))


def with_own_bounds(requirements: list[str]) -> list[str]:
    """Adds the versions that Cronograph needs of the same packages, so that an installer refuses to break it."""
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    names = {canonicalize_name(Requirement(text).name) for text in requirements}
    own = map(Requirement, metadata.distribution("cronograph").requires or ())
    bounds = (one for one in own if one.specifier and not one.marker and canonicalize_name(one.name) in names)
    return [*requirements, *map(str, bounds)]


def command_to_install(packages: list[str]) -> str:
    """Into this environment, which a bare `pip` may not be."""
    if (environment := Path(sys.prefix)).joinpath("pipx_metadata.json").is_file():
        return shlex.join(["pipx", "inject", environment.name, *packages])
    if (metadata.distribution("cronograph").read_text("INSTALLER") or "").strip() == "uv":  # it installs no pip
        return shlex.join(["uv", "pip", "install", "--python", sys.executable, *packages])
    return shlex.join([sys.executable, "-m", "pip", "install", *packages])


def _asked_of_uv() -> list[dict[str, Any]]:
    """Cronograph, and then what `--with` added. Nothing, unless `uv tool` installed it."""
    receipt = Path(sys.prefix, "uv-receipt.toml")
    return tomllib.loads(receipt.read_text(encoding="utf-8"))["tool"]["requirements"] if receipt.is_file() else []


def _uv_tool(asked: dict[str, Any], *more_extras: str) -> str | None:
    """An upgrade removes whatever uv's receipt does not list, so a plain install is repeated, with what is new."""
    record = source_record()
    url, vcs = record.get("url", ""), record.get("vcs_info")
    gone = (path := local_path(url)) and not path.exists()
    if not url or gone or "subdirectory" in record or "editable" in asked:
        return None
    if vcs:
        url = f"git+{url}@{vcs['requested_revision']}" if vcs.get("requested_revision") else f"git+{url}"
    extras = ",".join(sorted({*more_extras, *asked.get("extras", ())}))
    return f"cronograph[{extras}] @ {url}" if extras else f"cronograph @ {url}"
