"""Keeps a daemon's memory from growing with its runs."""

import contextlib
import ctypes
import sqlite3
import sys

import sqlalchemy as sa

_PAGE_CACHE_KB = 256
_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def limit_page_caches() -> None:
    """For each SQLite connection made from now on, the queue's too. Each would fill 2 MB as the ledger grows.

    A larger cache gains little here, since a write by any other connection empties it.
    """
    if not sa.event.contains(sa.Pool, "connect", _limit_page_cache):
        sa.event.listen(sa.Pool, "connect", _limit_page_cache)


def _limit_page_cache(connection: object, _: object) -> None:
    if isinstance(connection, sqlite3.Connection):
        with contextlib.suppress(sqlite3.Error):  # a file that cannot be read is explained by whoever uses it
            connection.execute(f"PRAGMA cache_size=-{_PAGE_CACHE_KB}")


def return_free_memory() -> None:
    """glibc keeps the most that each of its heaps has ever held, and a daemon's threads use many."""
    if _TRIM:
        _TRIM(ctypes.c_size_t(0))
