from collections.abc import Iterator
from typing import Any
from zoneinfo import ZoneInfo

from runner.core.cron import Cron, Every, Timing, normalise
from runner.kinds.fields import (
    ANY,
    DURATION,
    FLAG,
    NAME,
    POSITIVE_DURATION,
    TEXT,
    WORDS,
    choice,
    declare,
    list_of,
    mapping_of,
    one_or_more,
)
from runner.kinds.limits import BUDGET, RETRIES, Budget, Retries
from runner.kinds.target import TARGET, Target
from runner.language.file import File
from runner.language.settings import Settings
from runner.language.validation import Problem


class Schedule(File):
    """When a workflow runs, and where its answer goes."""

    constraints = {"anyOf": [{"required": ["cron"]}, {"required": ["every"]}]}  # noqa: RUF012 - a ClassVar

    description: str = declare(TEXT, "What the schedule is for.", default="")
    workflow: str = declare(WORDS, "The workflow's name.", "workflow")
    cron: tuple[str, ...] | None = declare(one_or_more(TEXT), "Five-field cron, or a list of them.", default=None)
    every: int | None = declare(POSITIVE_DURATION, "In place of `cron`. Counted from the Unix epoch.", default=None)
    timezone: str | None = declare(WORDS, "An IANA zone. `cron` needs one, here or in the settings.", default=None)
    inputs: dict[str, Any] = declare(mapping_of(ANY), "The workflow's inputs.", default={})
    labels: dict[str, str] = declare(
        mapping_of(WORDS, NAME), "Put on each run's record, for `cost --by label:NAME`.", default={}
    )
    enabled: bool = declare(FLAG, "`false` stops it firing.", default=True)
    overlap: str = declare(
        choice("skip", "queue", "cancel"), "What a slot does while an earlier run is active.", default="skip"
    )
    catch_up: int = declare(
        DURATION, "Run the newest missed slot if it is younger than this. `0s`: never.", default="6h"
    )
    jitter: int = declare(DURATION, "Start each run up to this much after its slot.", default="0s")
    retries: Retries = declare(
        RETRIES, "Further attempts at a run that fails. The first waits 10s by default.", default=0
    )
    timeout: int | None = declare(POSITIVE_DURATION, "The longest that an attempt may work.", default=None)
    budget: Budget = declare(BUDGET, "The most its runs may spend.", default={})
    deliver: tuple[Target, ...] = declare(list_of(TARGET), "Where the answer goes.", default=[])
    alert: tuple[Target, ...] = declare(list_of(TARGET), "Where alerts go. Default: the settings'.", default=[])
    alert_after_empty: int = declare(
        DURATION, "Alert once runs have been empty for this long. `0s`: never.", default="7d"
    )

    def problems(self) -> Iterator[Problem]:
        if self.cron and self.every:
            yield Problem(("every",), "A schedule takes `cron` or `every`, not both.", "Remove one.", on_key=True)
        names = [name for name, _ in named(self.deliver)]
        for place, name in enumerate(names):
            if name in names[:place]:
                yield Problem(("deliver", place, "name"), f"Two targets are called {name!r}.", "Rename one.")

    def zone(self, settings: Settings) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else settings.zone

    def timing(self, settings: Settings) -> Timing:
        if self.every:
            return Every(self.every)
        return Cron(tuple(map(normalise, self.cron or ())), self.zone(settings))


def named(targets: tuple[Target, ...]) -> list[tuple[str, Target]]:
    return [(target.name or f"{target.key}-{number}", target) for number, target in enumerate(targets, 1)]
