"""Tells a full disk from other failures. Programs and libraries each have their own words for it, or none."""

import contextlib
import errno
import os
from collections.abc import Iterator
from pathlib import Path

from runner.core.errors import CronographError

_LEAST_BYTES = 1_000_000
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_FIX = "Free some space on it."
_SIGNS = (*map(os.strerror, _NO_ROOM), "database or disk is full", _FIX)


class DiskFull(CronographError):
    """The same work can succeed once there is room."""


def full_disk_hint(path: Path | str, said: object = "") -> str:
    """Empty, unless the disk has next to no room or what was `said` blames it."""
    full = any(sign in str(said) for sign in _SIGNS) or _has_no_room(Path(path))
    return f"The disk that holds {path} is full. {_FIX}" if full else ""


def no_room_hint(error: BaseException) -> str:
    """Empty, unless the system itself said that there is no room."""
    if not (isinstance(error, OSError) and error.errno in _NO_ROOM):
        return ""
    return f"The disk that holds {error.filename or 'the file'} is full. {_FIX}"


@contextlib.contextmanager
def writing_in(folder: Path, *, quoting: tuple[type[Exception], ...] = ()) -> Iterator[None]:
    """A failure on a full disk becomes DiskFull. Put it inside any clean-up, which would make room again.

    The `quoting` errors hold a user's text, which may speak of some other disk.
    """
    try:
        yield
    except DiskFull:
        raise
    except (CronographError, OSError) as error:
        if hint := full_disk_hint(folder, "" if isinstance(error, quoting) else error):
            raise DiskFull(f"Files cannot be written in {folder}.", hint) from error
        raise


def _has_no_room(path: Path) -> bool:
    for place in (path, *path.parents):
        with contextlib.suppress(OSError):
            disk = os.statvfs(place)
            # A file system that keeps no count of its blocks or its files gives 0 for both the total and what is free.
            no_bytes = disk.f_blocks and disk.f_bavail * disk.f_frsize < _LEAST_BYTES
            return bool(no_bytes or (disk.f_files and not disk.f_favail)) and not disk.f_flag & os.ST_RDONLY
    return False
