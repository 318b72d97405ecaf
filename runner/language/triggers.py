"""What starts a schedule, other than the clock."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from runner.kinds.fields import WORDS, Declared, Type, declare, integer, one_or_more, record

if TYPE_CHECKING:
    from runner.language.repo import Repo
    from runner.language.schedule import Schedule

# A list of one name is not the same as the name, so the two are kept apart.
_NAMES = Type(one_or_more(WORDS).schema, lambda value: value if isinstance(value, str) else tuple(value))


class Hook(Declared):
    """How a webhook's sender is checked.

    Use a long random secret for each schedule. There is no limit on wrong guesses, because a limit would let a stranger
    lock the real sender out. A secret that is unset or empty refuses everyone. A Standard Webhooks secret is set as the
    sender shows it, and only `v1` signatures are read.

    Only Standard Webhooks signs a time and an id. Whoever captures another kind of request can send it again, so put
    TLS in front, and pass on only `/hooks/` from the internet.

    The sender chooses the inputs that come from `event`, and so any URL or path that the workflow takes from one.
    Narrow those with an `enum` or a `pattern` in the workflow's `inputs`, and set `policy.hosts`.
    """

    secret: str = declare(
        WORDS,
        "The secret that a sender must prove, written as `${NAME}`. The sender gives it as a bearer token, or signs"
        " with it as GitHub or Standard Webhooks does. A Standard Webhooks timestamp must be within five minutes of"
        " the daemon's clock.",
        "credential",
    )


class On(Declared):
    """The events that start a run.

    An event is never rendered as a template or read for `${NAME}`. Only the inputs that are made from it are stored,
    and models are told that those are data. If the inputs do not fit the workflow, or hold text that a guard blocks, a
    webhook gets 400 and a run after another schedule fails.

    When `after` is a list, each schedule counts once it has ended, even if it failed, was cancelled, found nothing or
    was skipped for its budget. Its record then has a null `answer`. One that misses its slot or has a day off is waited
    for, and a retry by hand does not count again.

    A paused or disabled schedule takes no events, and does not catch up on them. `schedules trigger` leaves the
    schedules that follow to the daemon.
    """

    constraints = {"anyOf": [{"required": ["after"]}, {"required": ["webhook"]}]}  # noqa: RUF012 - a ClassVar

    after: str | tuple[str, ...] | None = declare(
        _NAMES,
        "With a schedule's name, a run starts after each answer of that schedule. With a list, or the name of a"
        " `for_each` file, a run starts once all of those have ended, whatever their results. A disabled one is not"
        " waited for, but a paused one is. Runs started by hand count too.",
        default=None,
    )
    webhook: Hook | None = declare(
        record(Hook),
        "A run starts on `POST /hooks/SCHEDULE`. A request that repeats a `webhook-id`, `X-GitHub-Delivery` or"
        " `Idempotency-Key` header gets the first run's id, and starts nothing.",
        default=None,
    )

    @property
    def names(self) -> tuple[str, ...]:
        return (self.after,) if isinstance(self.after, str) else self.after or ()

    def describe(self) -> list[str]:
        after = [f"after {', '.join(self.names)}"] if self.after else []
        return after + (["on a webhook"] if self.webhook else [])


class MaxRuns(Declared):
    day: int = declare(
        integer(1, 100_000), "The most runs that events may start in a calendar day, in the schedule's time zone."
    )


@dataclass(frozen=True)
class Causes:
    """The schedules that one starts after."""

    names: tuple[str, ...] = ()
    together: bool = False
    """Whether it waits for all of them to end, and not for each answer of one."""

    @classmethod
    def of(cls, schedule: "Schedule", repo: "Repo") -> "Causes":
        if not schedule.on or not schedule.on.after:
            return cls()
        names = tuple(dict.fromkeys(member for name in schedule.on.names for member in repo.members(name)))
        return cls(names, together=names != (schedule.on.after,))

    def awaited(self, find: Callable[[str], "Schedule | None"]) -> list[str]:
        """One that is disabled would hold the rest up for ever."""
        return [name for name in self.names if (cause := find(name)) and cause.enabled] or list(self.names)
