"""The tokens, and the two lesser credentials that come from one: a browser's cookie and a feed's key.

Only wrong tokens and feed keys are limited, and each daemon counts its own. So whoever reaches the port can hold up
sign-ins and the API, though browsers that are signed in go on working. Forged cookies are not limited, so the token
must still be long and random.

To end all sign-ins and change all feed keys, change the shared token and restart the daemon.
"""

import contextlib
import hashlib
import hmac
import math
import os
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from itsdangerous import BadData, URLSafeTimedSerializer

from runner.content.values import plural
from runner.core import events
from runner.core.errors import CronographError, Refused
from runner.core.files import read_prose
from runner.language.tokens import SAFE_LENGTH, SHARED_VARIABLE
from runner.ledger.state import State
from runner.security.secrets import hide
from runner.web.callers import Caller

MOST_PER_ADDRESS = 10
"""Limit: After {} wrong tokens from one address within {WINDOW_SECONDS:time}, or {MOST_IN_ALL} from all addresses, even
the right token gets HTTP 429 until that time has passed.
"""
MOST_IN_ALL = 50
WINDOW_SECONDS = 60
SESSION_SECONDS = 30 * 86400
"""Limit: A sign-in lasts {:time}."""


class TooManyAttempts(Refused):
    def __init__(self, seconds: int) -> None:
        super().__init__("Too many wrong tokens were tried.", f"Try again in {plural(seconds, 'second')}.")
        self.seconds = seconds


class Attempts:
    """Limits how fast keys can be guessed. The limit in all bounds the memory, and stops whoever changes address."""

    def __init__(self) -> None:
        self._wrong: deque[tuple[float, str]] = deque(maxlen=MOST_IN_ALL)
        self._lock = threading.Lock()

    def admit(self, address: str, *, right: bool) -> bool:
        """Gives `right` back. Past a limit it refuses a right one too, or the answer would still tell them apart."""
        with self._lock:
            if seconds := self._wait(address):
                raise TooManyAttempts(seconds)
            if not right:
                self._wrong.append((time.monotonic(), address))
                if seconds := self._wait(address):
                    events.warning("web.rate_limited", address=address, seconds=seconds)
        return right

    def _wait(self, address: str) -> int:
        every, own = [at for at, _ in self._wrong], [at for at, source in self._wrong if source == address]
        limits = ((every, MOST_IN_ALL), (own, MOST_PER_ADDRESS))
        ends = [times[-most] + WINDOW_SECONDS for times, most in limits if len(times) >= most]
        return max(0, math.ceil(max(ends) - time.monotonic())) if ends else 0


class Access:
    def __init__(self, token: str, named: Callable[[], list[Caller]]) -> None:
        self._token, self._named = os.fsencode(token), named
        # Slow on purpose: a feed's key must not be a cheap way to test guesses at the token.
        self._key = hashlib.scrypt(self._token, salt=b"cronograph", n=2**14, r=8, p=1)
        # Under two salts, so that a named token's session can never pass for the shared token's.
        self._sessions, self._named_sessions = (
            URLSafeTimedSerializer(self._key, salt, signer_kwargs={"digest_method": hashlib.sha256})
            for salt in ("session", "named session")
        )
        self.cookie = f"cronograph-{self._sign('cookie')[:8]}"  # ports share cookies, and may hold two daemons
        self._attempts = Attempts()

    def holder_of(self, given: bytes, address: str) -> Caller | None:
        """Raises TooManyAttempts, as `opens_feed` does."""
        known = [(self._token, Caller(None)), *((caller.token, caller) for caller in self._named())]
        found = [caller for token, caller in known if hmac.compare_digest(given.strip(), token)]
        return found[0] if self._attempts.admit(address, right=bool(found)) else None

    def session_for(self, caller: Caller) -> str:
        return (
            self._named_sessions.dumps(self._fingerprint(caller)) if caller.role else self._sessions.dumps(caller.name)
        )

    def caller_in(self, session: str) -> Caller | None:
        with contextlib.suppress(BadData):
            return Caller(str(self._sessions.loads(session, max_age=SESSION_SECONDS)))
        with contextlib.suppress(BadData):
            fingerprint = self._named_sessions.loads(session, max_age=SESSION_SECONDS)
            return next((caller for caller in self._named() if self._fingerprint(caller) == fingerprint), None)
        return None

    def feed_key(self, schedule: str, caller: Caller) -> str:
        """A named token has keys of its own, which end with it."""
        return self._sign(f"{self._fingerprint(caller)} feed {schedule}" if caller.role else f"feed {schedule}")[:32]

    def opens_feed(self, schedule: str, key: str, address: str) -> bool:
        keys = [self.feed_key(schedule, caller).encode() for caller in (Caller(None), *self._named())]
        right = any(hmac.compare_digest(key.encode(errors="replace"), one) for one in keys)
        return self._attempts.admit(address, right=right)

    def _fingerprint(self, caller: Caller) -> str:
        """It changes with the token's name, role or value."""
        return self._sign(f"token {caller.name} {caller.role} {caller.token.hex()}")

    def _sign(self, text: str) -> str:
        return hmac.new(self._key, text.encode(errors="replace"), "sha256").hexdigest()


def find_token(state: State) -> str:
    """The environment's, or else the one kept in the state folder, which is made if need be."""
    if not (token := os.environ.get(SHARED_VARIABLE, "").strip()):
        state.prepare()
        token = _kept_in(state.home / "token")
        events.info("web.token_file", path=str(state.home / "token"))
    hide(SHARED_VARIABLE, token)
    if len(token) < SAFE_LENGTH:
        events.warning("web.weak_token", hint=f"Set {SHARED_VARIABLE} to at least {SAFE_LENGTH} random characters.")
    return token


def _kept_in(file: Path) -> str:
    try:
        file.touch(0o600)
        file.chmod(0o600)
        if not (token := read_prose(file).strip()):
            token = secrets.token_urlsafe(32)
            file.write_text(f"{token}\n")
    except OSError as error:
        raise CronographError(
            f"The token cannot be kept in {file}: {error.strerror}.", f"Set {SHARED_VARIABLE}."
        ) from error
    return token
