import contextlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from runner.content.items import Item
from runner.content.values import plural
from runner.core.deadline import Deadline
from runner.core.environment import in_this_repo
from runner.core.errors import RunError
from runner.engine.context import Paused, Visit
from runner.engine.retries import ends_the_run, with_retries
from runner.nodes.rank.given import items_of
from runner.nodes.summarise.drafting import Draft, draft_summary
from runner.nodes.summarise.lead import count_words, lead_of
from runner.nodes.summarise.spec import Summarise
from runner.records.steps import Outcome

_FEWEST_WORDS = 25
"""Given less, a model invents."""
_FAILURES_IN_A_ROW = 5


def run(node: Summarise, visit: Visit) -> Outcome:
    items = items_of(visit.value, source="")
    asked_for = sum(count_words(item["text"]) >= _FEWEST_WORDS for item in items[: node.max_items])
    summariser = _Summariser(node, visit, asked_for)
    # Scripted replies are taken in the order of the items.
    with ThreadPoolExecutor(1 if visit.run.script else node.tasks_at_once()) as pool:
        summarised = in_this_repo(summariser.summarised)
        pending = [pool.submit(summarised, *pair) for pair in enumerate(items)]
        try:
            for one in pending:
                with contextlib.suppress(Paused):  # every item's call must join the batch
                    one.result()
            # After a wait the node starts again, and would pay for the tries of the failed items once more.
            if summariser.errors and visit.run.batching:
                visit.run.batching.go_live(visit.key)
                pending = [
                    pool.submit(summarised, n, items[n]) if one.exception() else one for n, one in enumerate(pending)
                ]
            done = [one.result() for one in pending]
        finally:
            pool.shutdown(cancel_futures=True)
    for error, count in Counter(error for _, error in sorted(summariser.errors.items())).most_common(3):
        visit.warn(f"It quoted {plural(count, 'item')} that could not be summarised. {error}")
    if len(items) > node.max_items:
        visit.warn(f"It summarised the first {node.max_items} of {len(items)} items, as `max_items` allows.")
    return Outcome(port="out" if done else None, value=done)


class _Summariser:
    def __init__(self, node: Summarise, visit: Visit, asked_for: int) -> None:
        self._node, self._visit, self._asked_for = node, visit, asked_for
        self._latest_errors: list[str] = []
        self.errors: dict[int, str] = {}

    def summarised(self, number: int, item: Item) -> Item:
        if number >= self._node.max_items:
            draft = Draft("", "It is past `max_items`.")
        elif count_words(item["text"]) < _FEWEST_WORDS:
            draft = Draft("", "Its text is too short to summarise.")
        else:
            draft = self._drafted(number, item)
        if draft.fault:
            return item | {
                "summary": lead_of(item, self._node.words),
                "checked": "quoted",
                "quoted_because": draft.fault,
            }
        return item | {"summary": draft.text, "checked": "passed", "quoted_because": None}

    def _drafted(self, number: int, item: Item) -> Draft:
        node, visit = self._node, self._visit

        def attempt(deadline: Deadline) -> Draft:
            # Under keys of its own, so that a resumed run finds this item's replies whatever finished first.
            return draft_summary(
                node, replace(visit, key=f"{visit.key}:{number}", calls=0, deadline=deadline), item, self._asked_for
            )

        # The brief must not wait for a model that is down once for every item.
        if len(errors := self._latest_errors) < _FAILURES_IN_A_ROW:
            try:
                draft = with_retries(node, visit.scope, attempt)
            except RunError as error:
                if ends_the_run(error, visit.scope):
                    raise
                errors = self._latest_errors = [*self._latest_errors, str(error)]
            else:
                self._latest_errors = []
                return draft
        self.errors[number] = errors[-1]
        return Draft("", errors[-1])
