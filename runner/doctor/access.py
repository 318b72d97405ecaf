"""Whether readers can reach their feedback links, and whether each named token can be used."""

from collections.abc import Iterator, Sequence

from runner.core.errors import CronographError
from runner.doctor.connections import Result
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.tokens import token_values
from runner.ledger import workers
from runner.ledger.state import State
from runner.outbox.feedback_links import NO_ADDRESS


def check_feedback(state: State, schedules: Sequence[Schedule]) -> Iterator[Result]:
    if not any(schedule.feedback for schedule in schedules):
        return
    try:
        with state.database.read() as connection:
            url = workers.pages_url(connection)
    except CronographError:  # the ledger's own check has said why
        return
    if not url:
        yield Result("warning", "feedback", "links", f"Briefs would be sent without them. {NO_ADDRESS}")
    elif workers.is_local(url):
        message = f"They lead to {url}, which only this machine can open. Give the daemon --public-url."
        yield Result("warning", "feedback", "links", message)
    else:
        yield Result("ok", "feedback", "links", f"They lead to {url}.")


def check_tokens(settings: Settings) -> Iterator[Result]:
    _, faults = token_values(settings.tokens)
    for name, token in settings.tokens.items():
        if name in faults:
            yield Result("error", "token", name, f"It is refused. {faults[name]}")
        else:
            yield Result("ok", "token", name, f"It may {token.role}.")
