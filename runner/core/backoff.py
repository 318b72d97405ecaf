"""How long to wait before trying again."""

_MOST_DOUBLINGS = 64  # far past any limit, and a float overflows at 1,024


def backoff(failures: int, first: float, longest: float) -> float:
    """Seconds: `first` after one failure, then doubling up to `longest`. A `first` that is longer still is kept."""
    return max(first, min(first * 2.0 ** min(failures - 1, _MOST_DOUBLINGS), longest))
