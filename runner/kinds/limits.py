"""Budgets and retries, as workflows, schedules and settings all spell them."""

from datetime import tzinfo

from runner.kinds.fields import DURATION, USD, Declared, declare, integer, record
from runner.records.budgets import Limit, Owner


class Budget(Declared):
    """The most that model calls may cost, in US dollars.

    Before each call, its highest cost is reserved: one token for each byte of input, and all of `max_tokens`. If that
    does not fit, Anthropic or OpenAI is asked to count the input, and that count is reserved with 2% and 50 tokens on
    top. A call that would fit once other calls end waits for them. One that cannot fit fails the run, after the calls
    under way have finished.

    A call that gets no reply may still be billed, so its reservation stays charged. The same holds for a reply with
    impossible token counts. If a provider bills for more than it was asked for, the run warns, and the budget holds
    from the next call on.
    """

    run: float | None = declare(USD, "The most US dollars for one run, with all its retries.", default=None)
    day: float | None = declare(USD, "The most US dollars in a calendar day.", default=None)
    month: float | None = declare(USD, "The most US dollars in a calendar month.", default=None)

    def amounts(self) -> dict[str, float]:
        return {period: usd for period in self.fields() if (usd := getattr(self, period)) is not None}

    def limits(self, owner: Owner, name: str, zone: tzinfo, scope: str = "") -> tuple[Limit, ...]:
        return tuple(Limit(owner, name, period, usd, zone, scope) for period, usd in self.amounts().items())


class Retries(Declared):
    count: int = declare(integer(0, 100), "How many more times to try.")
    delay: int | None = declare(DURATION, "The wait before the first retry. It doubles each time.", default=None)


BUDGET = record(Budget, short_for="run")
RETRIES = record(Retries, short_for="count")
