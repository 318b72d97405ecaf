"""Whether a model has a price.

Loading the price list takes as long as all the rest of a lint. So a generated index says yes to the usual names, if the
installed list is the one that it was made from. Any other question goes to the list, and a yes is kept in the cache.
"""

import contextlib
import functools
import importlib.util
import json
import zlib
from pathlib import Path

from runner.language import prices
from runner.language.prices import Model

INDEX = Path(__file__).with_suffix(".json")


def has_price(model: Model) -> bool:
    return bool(model.price) or model.free or _is_listed(model.provider, model.name)


@functools.lru_cache(1024)
def _is_listed(provider: str, name: str) -> bool:
    if name in _indexed().get(provider, ()):
        return True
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


@functools.cache
def price_list_checksum() -> str:
    """Of the library's source, which holds the prices and the rules that match a name. It is not imported."""
    spec = importlib.util.find_spec("genai_prices")
    assert spec and spec.origin
    checksum = 0
    for path in sorted(Path(spec.origin).parent.glob("*.py")):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"


@functools.cache
def _indexed() -> dict[str, list[str]]:
    index = json.loads(INDEX.read_bytes())
    return index["models"] if index["checksum"] == price_list_checksum() else {}


def _kept_answers() -> Path:
    """A file for each version of the price list, so that an upgrade starts afresh."""
    import platformdirs

    return platformdirs.user_cache_path("cronograph") / "priced" / price_list_checksum()
