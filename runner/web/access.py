"""The token, and the two lesser credentials that come from it: a browser's cookie and a feed's key."""

import hashlib
import hmac
import math
import os
import secrets
import threading
import time
from collections import deque
from pathlib import Path

from itsdangerous import BadData, URLSafeTimedSerializer

from runner.content.values import plural
from runner.core import events
from runner.core.errors import CronographError, Refused
from runner.core.files import read_prose
from runner.ledger.state import State
from runner.security.secrets import hide

MOST_PER_ADDRESS = 10
MOST_IN_ALL = 50
WINDOW_SECONDS = 60
VARIABLE = "CRONOGRAPH_TOKEN"
SESSION_SECONDS = 30 * 86400
_SAFE_LENGTH = 20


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
    def __init__(self, token: str) -> None:
        self._token = os.fsencode(token)
        # Slow on purpose: a feed's key must not be a cheap way to test guesses at the token.
        self._key = hashlib.scrypt(self._token, salt=b"cronograph", n=2**14, r=8, p=1)
        self._sessions = URLSafeTimedSerializer(self._key, "session", signer_kwargs={"digest_method": hashlib.sha256})
        self.cookie = f"cronograph-{self._sign('cookie')[:8]}"  # ports share cookies, and may hold two daemons
        self._attempts = Attempts()

    def is_token(self, given: bytes, address: str) -> bool:
        """Raises TooManyAttempts, as `opens_feed` does."""
        return self._attempts.admit(address, right=hmac.compare_digest(given.strip(), self._token))

    def session_for(self, name: str) -> str:
        return self._sessions.dumps(name)

    def name_in(self, session: str) -> str | None:
        try:
            return str(self._sessions.loads(session, max_age=SESSION_SECONDS))
        except BadData:
            return None

    def feed_key(self, schedule: str) -> str:
        return self._sign(f"feed {schedule}")[:32]

    def opens_feed(self, schedule: str, key: str, address: str) -> bool:
        right = hmac.compare_digest(key.encode(errors="replace"), self.feed_key(schedule).encode())
        return self._attempts.admit(address, right=right)

    def _sign(self, text: str) -> str:
        return hmac.new(self._key, text.encode(errors="replace"), "sha256").hexdigest()


def find_token(state: State) -> str:
    """The environment's, or else the one kept in the state folder, which is made if need be."""
    if not (token := os.environ.get(VARIABLE, "").strip()):
        state.prepare()
        token = _kept_in(state.home / "token")
        events.info("web.token_file", path=str(state.home / "token"))
    hide(VARIABLE, token)
    if len(token) < _SAFE_LENGTH:
        events.warning("web.weak_token", hint=f"Set {VARIABLE} to at least {_SAFE_LENGTH} random characters.")
    return token


def _kept_in(file: Path) -> str:
    try:
        file.touch(0o600)
        file.chmod(0o600)
        if not (token := read_prose(file).strip()):
            token = secrets.token_urlsafe(32)
            file.write_text(f"{token}\n")
    except OSError as error:
        raise CronographError(f"The token cannot be kept in {file}: {error.strerror}.", f"Set {VARIABLE}.") from error
    return token
