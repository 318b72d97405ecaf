"""Who sent a request, and what they may do."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from runner.core import events
from runner.language.tokens import ROLES, token_values
from runner.runs.admission import Live
from runner.security.secrets import load_environment


@dataclass(frozen=True)
class Caller:
    name: str | None
    """With the shared token, it is the one that was typed at sign-in, and a program has none."""
    role: str | None = None
    """None for the shared token, which may do everything."""
    token: bytes = field(default=b"", repr=False)
    """The value of a named token."""

    def may(self, role: str) -> bool:
        return self.role is None or (role in ROLES and ROLES.index(role) <= ROLES.index(self.role))


class NamedTokens:
    """Read for each request, so that a commit or a change to `.env` needs no restart."""

    def __init__(self, root: Path, live: Callable[[], Live | None]) -> None:
        self._root, self._live = root, live
        self._faults: dict[str, str] = {}

    def __call__(self) -> list[Caller]:
        if not (live := self._live()) or not (declared := live.repo.settings.tokens):
            return []
        load_environment(self._root)
        values, faults = token_values(declared)
        for name, fault in faults.items() - self._faults.items():
            events.warning("web.token_unusable", name=name, reason=fault)
        self._faults = faults
        return [Caller(name, declared[name].role, os.fsencode(value)) for name, value in values.items()]
