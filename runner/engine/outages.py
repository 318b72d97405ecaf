"""The models that have failed in a run, and which of an alias's models a call therefore goes to."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Sequence

from runner.core.errors import RunError
from runner.language.prices import Model

SKIP_SECONDS = 300


class Outages:
    """`visit` is a visit's key, which is the same in each of its tries."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._errors: dict[Model, RunError] = {}
        self._skipped_until: dict[Model, float] = {}
        self._failures: Counter[tuple[str, Model]] = Counter()
        self._given_up: defaultdict[str, set[Model]] = defaultdict(set)

    def choose(self, visit: str, ladder: Sequence[Model]) -> Model | None:
        """None once the visit has nothing left to try. It never returns to a model that it gave up on."""
        with self._lock:
            given_up, moment = self._given_up.get(visit, ()), time.monotonic()
            for model in ladder:
                if model not in given_up and self._skipped_until.get(model, moment) <= moment:
                    return model
            # All have failed. One is still tried, or a short outage would fail more calls than with no fallback.
            last = next((model for model in reversed(ladder) if self._errors[model].transient), ladder[-1])
            return None if last in given_up else last

    def count_failure(self, visit: str, model: Model) -> int:
        with self._lock:
            self._failures[visit, model] += 1
            return self._failures[visit, model]

    def give_up(self, visit: str, model: Model, error: RunError) -> None:
        with self._lock:
            self._errors[model] = error
            self._skipped_until[model] = time.monotonic() + SKIP_SECONDS
            self._given_up[visit].add(model)

    def answered(self, model: Model) -> None:
        with self._lock:
            self._skipped_until.pop(model, None)

    def errors(self, models: Sequence[Model]) -> list[tuple[Model, RunError]]:
        """The last failure of each of these that has had one."""
        with self._lock:
            return [(model, self._errors[model]) for model in models if model in self._errors]
