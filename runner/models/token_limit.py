"""The name under which a Chat Completions server is sent `max_tokens`.

Some know only the old name or only the new one, and ignore the other. So both are sent, unless the server refuses that.
"""

import re

from runner.models.failures import CallFailed

_OLD, _NEW = "max_tokens", "max_completion_tokens"
_NAMED = re.compile(f"{_OLD}|{_NEW}")
_ABOUT_THE_NUMBER = re.compile(r"too (large|high|big|low|small)|at (most|least)|(less|greater) than|exceed|context")
accepted: dict[tuple[str | None, str], tuple[str, ...]] = {}
"""By base URL and model, the names that were taken after others had been refused."""


def first_names(base_url: str | None, model: str) -> tuple[str, ...]:
    is_openai = (base_url or "").startswith("https://api.openai.com/")
    return accepted.get((base_url, model), (_NEW,) if is_openai else (_OLD, _NEW))


def next_names(failure: CallFailed, tried: list[tuple[str, ...]]) -> tuple[str, ...] | None:
    """None unless the server refused a name. After a refused number, the other name might only be ignored."""
    named = _NAMED.search(failure.details)
    if failure.status not in (400, 422) or not named or _ABOUT_THE_NUMBER.search(failure.details):
        return None
    choices = [(_NEW,), (_OLD,)] if named[0] == _OLD else [(_OLD,), (_NEW,)]
    return next((names for names in choices if names not in tried), None)
