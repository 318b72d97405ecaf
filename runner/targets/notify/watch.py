"""Apprise says only yes or no, and logs URLs. This keeps its log from ours, and learns why a call failed."""

import logging
import sys
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

import requests

from runner.core.deadline import Deadline

T = TypeVar("T")
VERBS = ("request", "get", "post", "put", "patch", "delete")


@dataclass
class Watch:
    deadline: Deadline = field(default_factory=Deadline)
    reply: requests.Response | None = None
    """The last refusal, or else the last reply."""
    error: BaseException | None = None
    warnings: list[str] = field(default_factory=list, repr=False)
    """They may hold secrets."""

    def call(self, work: Callable[[], T]) -> T:
        def watched() -> T:
            _current.set(self)  # the thread is new, and so is its context
            return work()

        for name, module in sys.modules.copy().items():  # each time, since Apprise loads a plugin when it is named
            if name.startswith("apprise.plugins.") and vars(module).get("requests") is requests:
                vars(module)["requests"] = _Requests()
        return self.deadline.call(watched)


_current: ContextVar[Watch | None] = ContextVar("watch", default=None)


def _capture_log(record: logging.LogRecord) -> bool:
    """Plugins log inside the `except` that swallows an error, so the error can still be had."""
    watch = _current.get()
    if watch and record.name == "apprise":
        watch.error = sys.exception() or watch.error
        if record.levelno == logging.WARNING:
            watch.warnings.append(record.getMessage())
    return not watch and record.name != "apprise"


class _Session(requests.Session):
    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        watch = _current.get() or Watch()
        if not watch.deadline.remaining or (watch.reply is not None and watch.reply.status_code == 429):
            raise requests.RequestException("The rest is left to the next attempt.")
        reply = super().send(request, **options)
        if watch.reply is None or watch.reply.ok or not reply.ok:
            watch.reply = reply
        if reply.status_code == 429:  # some plugins would sleep it out, for however long
            raise requests.RequestException("The outbox does the waiting.")
        return reply


class _Requests:
    """What Apprise's plugins get for `requests`, since they keep the reply to themselves and take no session or hook.

    It differs only in the thread that `Watch.call` starts, which alone has a watch in its context.
    """

    def __getattr__(self, name: str) -> Any:
        def call(*args: Any, **options: Any) -> Any:
            with _Session() as session:
                return getattr(session, name)(*args, **options)

        return call if name in VERBS and _current.get() else getattr(requests, name)


logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("apprise").propagate = False
for _name in ("apprise", "urllib3.connection", "urllib3.connectionpool", "urllib3.poolmanager"):
    logging.getLogger(_name).addFilter(_capture_log)
