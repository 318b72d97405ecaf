"""Whether a model has a price. Loading the price list takes as long as all the rest of a lint, so a yes is kept."""

import contextlib
import functools
import importlib.util
import zlib
from pathlib import Path

from runner.language import prices
from runner.language.prices import Model


def has_price(model: Model) -> bool:
    return bool(model.price) or model.free or _is_listed(model.provider, model.name)


@functools.lru_cache(1024)
def _is_listed(provider: str, name: str) -> bool:
    line, kept = f"{provider}:{name!a}\n".encode(), _kept_answers()
    with contextlib.suppress(OSError):  # with no cache folder it is only slower
        if line in kept.read_bytes().splitlines(keepends=True):
            return True
    if prices.highest_cost(Model(provider, name), 1, 1) is None:
        return False
    with contextlib.suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        with kept.open("ab") as file:
            file.write(line)
    return True


def _kept_answers() -> Path:
    """A file for each installation of the price list, so that an upgrade starts afresh."""
    import platformdirs

    spec = importlib.util.find_spec("genai_prices")
    assert spec and spec.origin
    installed = zlib.crc32(f"{spec.origin!a} {Path(spec.origin).stat().st_mtime_ns}".encode())
    return platformdirs.user_cache_path("cronograph") / "priced" / f"{installed:08x}"
