"""A time zone is unknown, or a `cron` has no time zone in either its schedule or the settings."""

import functools
import zoneinfo

from runner.core.errors import suggest
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.lint.context import Context, Problems

APPLIES_TO = Schedule | Settings


def check(file: Schedule | Settings, context: Context) -> Problems:
    if file.timezone and not is_zone(file.timezone):
        yield Problem(("timezone",), f"There is no time zone {file.timezone!r}.", _hint(file.timezone))
    settings = context.settings
    if isinstance(file, Schedule) and file.cron and settings and not (file.timezone or settings.timezone):
        hint = "Add `timezone: Europe/Oslo`, for example, here or in cronograph.yaml."
        yield Problem(("cron",), "`cron` needs a time zone, or its hours would depend on the machine.", hint, True)


@functools.lru_cache(64)
def _hint(name: str) -> str:
    by_city = [zone for zone in _zones() if name.lower() in (zone.lower(), zone.lower().split("/")[-1])]
    near = suggest(by_city[0] if by_city else name, _zones())
    return near if near.startswith("Did") else "Use an IANA name, such as Europe/Oslo or UTC."


def is_zone(name: str) -> bool:
    try:
        zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return name != "localtime"


@functools.cache
def _zones() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime"})
