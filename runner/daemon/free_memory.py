"""Returns freed memory to the system."""

import ctypes
import sys

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def return_free_memory() -> None:
    """glibc keeps the most that each of its heaps has ever held, and a daemon's threads use many."""
    if _TRIM:
        _TRIM(ctypes.c_size_t(0))
