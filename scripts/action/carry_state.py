"""Carries the ledger from one scheduled job to the next, through GitHub's cache.

Any pull request can read that cache, so the ledger is encrypted. It is bound to its cache key too, so that an old
copy cannot pass for a new one.
"""

import contextlib
import hashlib
import os
import sqlite3
import sys
import zlib
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from job import annotate, append

from runner.core.errors import CronographError
from runner.ledger import deployment
from runner.ledger.state import State

_SHORTEST_KEY = 32
_NONCE_BYTES = 12


def open_state(state: State) -> None:
    if state.shared:
        with state.database.read() as connection:
            if not deployment.get(connection) and not _is_first_job():
                _lost("The PostgreSQL database holds no ledger.", "an empty ledger")
        return
    cipher, found = _cipher(), os.environ["FOUND"]
    if not found and not _is_first_job():
        _lost("No saved state was found. GitHub drops a cache that is not used for 7 days.", "an empty ledger")
    if found:
        sealed = _sealed_file().read_bytes()
        try:
            ledger = zlib.decompress(cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], found.encode()))
        except (InvalidTag, ValueError):
            _lost("The saved state was sealed with another CRONOGRAPH_STATE_KEY, or was altered.", "an empty ledger")
        else:
            if not found.endswith(":ended"):
                _lost("The last job began, and never saved what it did.", "the state from before that job")
            if ledger:
                state.prepare()
                state.ledger_file.write_bytes(ledger)
    seal_state(state)


def seal_state(state: State) -> None:
    ledger, key, nonce = b"", os.environ["KEY"], os.urandom(_NONCE_BYTES)
    if state.ledger_file.exists():
        copy = state.home / "copy.db"
        # Through SQLite, since after a kill the latest writes are only in the write-ahead log.
        with (
            contextlib.closing(sqlite3.connect(state.ledger_file)) as source,
            contextlib.closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
        ledger = copy.read_bytes()
        copy.unlink()
    elif key.endswith(":ended") and state.checkouts.exists():
        raise CronographError("The ledger was deleted while the job ran, so there is no state to save.")
    _sealed_file().write_bytes(nonce + _cipher().encrypt(nonce, zlib.compress(ledger), key.encode()))
    append("GITHUB_OUTPUT", f"key={key}\n")


def _sealed_file() -> Path:
    return Path(os.environ["RUNNER_TEMP"]) / "ledger.sealed"


def _is_first_job() -> bool:
    return os.environ["GITHUB_RUN_NUMBER"] == os.environ["GITHUB_RUN_ATTEMPT"] == "1"


def _cipher() -> AESGCM:
    if len(secret := os.environ["CRONOGRAPH_STATE_KEY"].strip()) < _SHORTEST_KEY:
        raise CronographError(
            f"The secret CRONOGRAPH_STATE_KEY must hold at least {_SHORTEST_KEY} random characters.",
            "Set it: openssl rand -hex 32 | gh secret set CRONOGRAPH_STATE_KEY",
        )
    return AESGCM(hashlib.sha256(secret.encode()).digest())


def _lost(what: str, fallback: str) -> None:
    if os.environ["ACCEPT_LOSS"] != "true":
        raise CronographError(
            f"{what} Nothing was run, since old stories could be sent again.",
            f"To go on with {fallback}, run this workflow by hand with `accept_loss`.",
        )
    annotate("warning", f"{what} This job goes on with {fallback}.")


if __name__ == "__main__":
    try:
        {"open": open_state, "seal": seal_state}[sys.argv[1]](State(Path(os.environ["ROOT"]).resolve()))
    except (CronographError, OSError, sqlite3.Error) as error:
        annotate("error", str(error))
        sys.exit(1)
