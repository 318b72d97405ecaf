import functools
from collections.abc import Iterator
from typing import Any
from zoneinfo import ZoneInfo

from runner.content.values import strings_in
from runner.core.cron import Cron, Every, Timing, normalise
from runner.kinds.fields import (
    ANY,
    DURATION,
    FLAG,
    NAME,
    POSITIVE_DURATION,
    TEXT,
    WORDS,
    KeyPath,
    Role,
    Schema,
    choice,
    declare,
    is_template,
    list_of,
    mapping_of,
    one_or_more,
    record,
)
from runner.kinds.limits import BUDGET, RETRIES, Budget, Retries
from runner.kinds.target import TARGET, Target
from runner.language.days_off import DAYS_OFF, DaysOff, without
from runner.language.file import File
from runner.language.settings import Settings
from runner.language.triggers import MaxRuns, On
from runner.language.validation import Problem
from runner.language.views import ENTRY_NAME, overrides

_REQUIRING = ("required", "anyOf")


class Schedule(File):
    """When a workflow runs, and where its answer goes."""

    constraints = {"anyOf": [{"required": ["cron"]}, {"required": ["every"]}, {"required": ["on"]}]}  # noqa: RUF012 - a ClassVar

    description: str = declare(TEXT, "What the schedule is for.", default="")
    workflow: str = declare(WORDS, "The workflow's name.", "workflow")
    cron: tuple[str, ...] | None = declare(one_or_more(TEXT), "Five-field cron, or a list of them.", default=None)
    every: int | None = declare(POSITIVE_DURATION, "In place of `cron`. Counted from the Unix epoch.", default=None)
    on: On | None = declare(record(On), "Events that start it, beside or in place of `cron` and `every`.", default=None)
    max_runs: MaxRuns | None = declare(record(MaxRuns), "A limit on events. A webhook needs one.", default=None)
    timezone: str | None = declare(WORDS, "An IANA zone. `cron` needs one, here or in the settings.", default=None)
    except_: tuple[str | DaysOff, ...] = declare(
        list_of(DAYS_OFF), "Days with no slot: dates, holidays and calendars.", default=[]
    )
    inputs: dict[str, Any] = declare(
        mapping_of(ANY), "The workflow's inputs. With `on`, they are templates over `event`.", default={}
    )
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
    deliver_by: int | None = declare(
        POSITIVE_DURATION, "How long after its slot or event a run is `late`. Batches need it.", default=None
    )
    budget: Budget = declare(BUDGET, "The most its runs may spend.", default={})
    deliver: tuple[Target, ...] = declare(list_of(TARGET), "Where the answer goes.", default=[])
    feedback: bool = declare(FLAG, "Give each delivered story links that mark it useful or wrong.", default=False)
    alert: tuple[Target, ...] = declare(list_of(TARGET), "Where alerts go. Default: the settings'.", default=[])
    alert_after_empty: int = declare(
        DURATION, "Alert once runs have been empty for this long. `0s`: never.", default="7d"
    )
    for_each: dict[str, Any] = declare(
        ANY, "A schedule `FILE.NAME` for each name, with the fields that it has in place of the file's.", default={}
    )
    environments: dict[str, Any] = declare(
        ANY, "By environment, the fields that it has in place of the schedule's.", default={}
    )

    @classmethod
    def schema(cls) -> Schema:
        schema = super().schema()
        fields = schema["properties"]
        own = {key: field for key, field in fields.items() if key not in ("version", "for_each", "environments")}
        fields["environments"] |= overrides(own, NAME.schema)
        fields["for_each"] |= overrides(own | {"environments": fields["environments"]}, ENTRY_NAME)
        fields["for_each"]["minProperties"] = 1
        return schema

    @classmethod
    def for_editors(cls, schema: Schema) -> Schema:
        """With `for_each`, the entries may give what is required."""
        required = {key: schema[key] for key in _REQUIRING}
        return {key: schema[key] for key in schema if key not in required} | {
            "if": {"required": ["for_each"]},
            "else": required,
        }

    def problems(self) -> Iterator[Problem]:
        if self.cron and self.every:
            yield Problem(("every",), "A schedule takes `cron` or `every`, not both.", "Remove one.", on_key=True)
        names = [name for name, _ in named(self.deliver)]
        for place, name in enumerate(names):
            if name in names[:place]:
                yield Problem(("deliver", place, "name"), f"Two targets are called {name!r}.", "Rename one.")

    def strings(self, at: KeyPath = ()) -> Iterator[tuple[tuple[Role, ...], KeyPath, str]]:
        yield from super().strings(at)
        for name in self.event_inputs:
            for place, text in strings_in(self.inputs[name], (*at, "inputs", name)):
                yield ("template",), place, text

    @functools.cached_property
    def event_inputs(self) -> list[str]:
        """The inputs that are templates. With no `on` there are none, and braces are text."""
        written = self.inputs.items() if self.on else ()
        return [name for name, value in written if any(is_template(text) for _, text in strings_in(value))]

    @property
    def fixed_inputs(self) -> dict[str, Any]:
        return {name: value for name, value in self.inputs.items() if name not in self.event_inputs}

    @property
    def timed(self) -> bool:
        return bool(self.cron or self.every)

    def when(self, settings: Settings) -> str:
        """What starts it, in words."""
        slots = [self.timing(settings).describe()] if self.timed else []
        words = ", and ".join(slots + (self.on.describe() if self.on else []))
        limit = f" (events start at most {self.max_runs.day} a day)" if self.max_runs else ""
        return words[:1].upper() + words[1:] + limit

    def zone(self, settings: Settings) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else settings.zone

    def timing(self, settings: Settings) -> Timing:
        timing = self.usual_timing(settings)
        return without(self.except_, timing, self.zone(settings), self.folder) if self.except_ else timing

    def usual_timing(self, settings: Settings) -> Timing:
        """With no day left out."""
        if self.every:
            return Every(self.every)
        return Cron(tuple(map(normalise, self.cron or ())), self.zone(settings))


class Family(Schedule):
    """A file with `for_each`, whose entries may give what a schedule requires."""

    workflow: str = declare(WORDS, "The workflow's name.", "workflow", default="")

    @classmethod
    def schema(cls) -> Schema:
        return {key: value for key, value in super().schema().items() if key not in _REQUIRING}


def named(targets: tuple[Target, ...]) -> list[tuple[str, Target]]:
    return [(target.name or f"{target.key}-{number}", target) for number, target in enumerate(targets, 1)]
