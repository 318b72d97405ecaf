"""The places that the `holidays` library knows. It is too large for the commit hook, so lint reads a generated list."""

import functools
import json
from pathlib import Path

from runner.core.errors import suggest

LIST = Path(__file__).with_suffix(".json")


@functools.cache
def _countries() -> dict[str, dict[str, list[str]]]:
    countries: dict[str, dict[str, list[str]]] = json.loads(LIST.read_bytes())
    return countries


@functools.lru_cache(1024)
def code_fault(code: str) -> tuple[str, str] | None:
    """What is wrong with `COUNTRY` or `COUNTRY-SUBDIVISION`, and a hint."""
    country, dash, part = code.partition("-")
    if country not in _countries():
        spellings = {name.upper(): known for known, about in _countries().items() for name in (known, *about["names"])}
        near = suggest(country.upper().replace(" ", ""), spellings)
        meant = spellings[near.split("'")[1]] if near.startswith("Did") else None
        hint = f"Did you mean {meant + dash + part!r}?" if meant else "Use a two-letter code, such as NO, US or DE-BY."
        return f"There are no holidays for the country {country!r}.", hint
    parts = _countries()[country]["subdivisions"]
    if dash and part not in parts:
        near = suggest(next((known for known in parts if known.upper() == part.upper()), part), parts, "subdivisions")
        hint = near.replace("Did you mean '", f"Did you mean '{country}-") if parts else f"Write {country} alone."
        return f"{country} has no subdivision {part!r}.", hint
    return None
