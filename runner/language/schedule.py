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
    """A schedule says when a workflow runs, and where its answer goes.

    It is in `schedules/NAME.yaml`, and needs `cron`, `every` or `on`. Each time at which it is due is called a slot.

    **Changing a schedule.** A new, retimed or re-enabled schedule counts its slots from when the daemon applies the
    commit. A removed one keeps its history.

    A removed or disabled schedule still finishes the runs that were already queued. Editing `except` or its calendar
    counts as retiming. If an event in that calendar cannot be read in a later year, the schedule has no slots from then
    on, and the daemon alerts.

    **Missed slots.** A slot is missed if no daemon was awake at its time, or if the ledger could not take it within a
    minute. Over 50 missed slots share one record. If a clock was ahead and is put right, the slots that it jumped over
    run when they really come.

    **What a retry repeats.** A task or source that was skipped stays skipped in a retry, unless that gap may be what
    failed the run. A loop that ran out of rounds starts again from its first.

    **Alerts.** [The kinds of alert](records.md#alerts) are listed with the records. `commit` and `daemon` alerts go to
    every alert target in the repo.

    An overlap sends a `blocked` alert. With `skip` or `queue`, none is sent while the earlier slot is under a minute
    old and on its first attempt.
    """

    constraints = {"anyOf": [{"required": ["cron"]}, {"required": ["every"]}, {"required": ["on"]}]}  # noqa: RUF012 - a ClassVar

    description: str = declare(TEXT, "What the schedule is for.", default="")
    workflow: str = declare(WORDS, "The name of the workflow to run.", "workflow")
    cron: tuple[str, ...] | None = declare(
        one_or_more(TEXT),
        "A five-field cron expression, or a list of them. Names, `L`, `#` and `@daily` work, and both 0 and 7 are"
        " Sunday. If both day fields are restricted, a day that fits either one counts. When the clocks change, a"
        " fixed time fires once, but an expression whose minute or hour starts with `*` follows the clock.",
        default=None,
    )
    every: int | None = declare(
        POSITIVE_DURATION,
        "A fixed interval, such as `2h`, in place of `cron`. It is counted from the Unix epoch, so `1d` means"
        " midnight UTC.",
        default=None,
    )
    on: On | None = declare(
        record(On),
        "The events that start a run, beside or in place of `cron` and `every`. Events run one at a time, oldest"
        " first, but a run that waits for approval or a retry holds up no other. `overlap`, `except` and `jitter` do"
        " not apply to them.",
        default=None,
    )
    max_runs: MaxRuns | None = declare(
        record(MaxRuns),
        "A limit on the runs that events start. A webhook needs one. Past the limit, a webhook is answered with 429,"
        " and a run after another schedule is recorded as `skipped`.",
        default=None,
    )
    timezone: str | None = declare(
        WORDS, "An IANA time zone, such as `Europe/Oslo`. `cron` needs one, here or in the settings.", default=None
    )
    except_: tuple[str | DaysOff, ...] = declare(
        list_of(DAYS_OFF),
        "The days off, as dates, holidays and calendars. Such a day leaves no record, and is not caught up or"
        " backfilled. An event or a person can still start a run. Days off do not lower the ceiling.",
        default=[],
    )
    inputs: dict[str, Any] = declare(
        mapping_of(ANY),
        "The workflow's inputs. With `on`, they are templates that can use `event`, which is `{}` in a run that the"
        " clock starts. An input that is exactly one `{{ }}` keeps the type of its value.",
        default={},
    )
    labels: dict[str, str] = declare(
        mapping_of(WORDS, NAME),
        "Labels for `cost --by label:NAME`, such as `{team: data}`. A run keeps the labels that it started with.",
        default={},
    )
    enabled: bool = declare(
        FLAG, "With `false`, the daemon starts no runs. `schedules trigger` still works.", default=True
    )
    overlap: str = declare(
        choice("skip", "queue", "cancel"),
        "What a slot does while an earlier run is queued, running or waiting, even one started by hand. The slot is"
        " skipped, waits its turn, or cancels that run.",
        default="skip",
    )
    catch_up: int = declare(
        DURATION,
        "After downtime, the newest missed slot runs if it is younger than this. `0s` turns that off. Time that the"
        " machine spends asleep counts as downtime.",
        default="6h",
    )
    jitter: int = declare(
        DURATION, "Each run starts up to this long after its slot, which spreads the load.", default="0s"
    )
    retries: Retries = declare(
        RETRIES,
        "Further attempts at a run that fails, unless a budget, the policy or a person's rejection failed it. The"
        " first waits 10s by default. All attempts share one record, and finished steps are not paid for again.",
        default=0,
    )
    timeout: int | None = declare(
        POSITIVE_DURATION,
        "The longest that one attempt may work. The time starts again when a run resumes.",
        default=None,
    )
    deliver_by: int | None = declare(
        POSITIVE_DURATION,
        "How long after its slot or event the answer is due. A run that misses this sends a `late` alert. Calls go in"
        " batches only if this is set. A run started by hand is never late.",
        default=None,
    )
    budget: Budget = declare(
        BUDGET,
        "The most that this schedule's runs may spend. A plain number limits each run. Days and months are those of"
        " the schedule's time zone.",
        default={},
    )
    deliver: tuple[Target, ...] = declare(list_of(TARGET), "The targets that get the answer.", default=[])
    feedback: bool = declare(
        FLAG,
        "Ends each delivered story with links that mark it useful or wrong. Tables and data files get no links. If no"
        " daemon has an address to link to, the answer is sent without links and the record has a warning. The links"
        " work until the run passes its `retention`.",
        default=False,
    )
    alert: tuple[Target, ...] = declare(
        list_of(TARGET),
        "The targets that get this schedule's alerts, in place of those in the settings. A target's `title`, `output`"
        " and `when` do not apply to alerts.",
        default=[],
    )
    alert_after_empty: int = declare(
        DURATION, "An alert is sent once runs have found nothing new for this long. `0s` turns that off.", default="7d"
    )
    for_each: dict[str, Any] = declare(
        ANY,
        "Makes a schedule `FILE.NAME` for each entry. An entry's fields replace the file's, except that `inputs` and"
        " `labels` merge key by key. An entry's `every` replaces the file's `cron`, and the other way round. Adding"
        " `for_each` or renaming an entry starts a schedule with no history.",
        default={},
    )
    environments: dict[str, Any] = declare(
        ANY,
        "The fields that differ in each environment. They replace the schedule's as those of a `for_each` entry do,"
        " and are applied after the entry's. An entry's own `environments` replaces the file's.",
        default={},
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
