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
    secret: str = declare(WORDS, "`${NAME}`: the secret that a sender must prove.", "credential")


class On(Declared):
    constraints = {"anyOf": [{"required": ["after"]}, {"required": ["webhook"]}]}  # noqa: RUF012 - a ClassVar

    after: str | tuple[str, ...] | None = declare(
        _NAMES, "Start after each answer of this schedule, or once all of a list or a family have ended.", default=None
    )
    webhook: Hook | None = declare(record(Hook), "Start on `POST /hooks/SCHEDULE`.", default=None)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.after,) if isinstance(self.after, str) else self.after or ()

    def describe(self) -> list[str]:
        after = [f"after {', '.join(self.names)}"] if self.after else []
        return after + (["on a webhook"] if self.webhook else [])


class MaxRuns(Declared):
    day: int = declare(integer(1, 100_000), "The most runs that events may start in a calendar day.")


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
