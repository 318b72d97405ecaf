from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from runner.base.items import Item, item_handle, newest_first
from runner.base.reading import Reading
from runner.base.steps import Fetched, Outcome
from runner.base.times import parse_duration
from runner.base.values import plural
from runner.engine.fetching.choosing import identities, links_of, select, tell_apart
from runner.engine.fetching.filling import Entry, FetchPlan, each_source, fill_in
from runner.engine.run import Visit
from runner.kinds.nodes.fetch import Fetch
from runner.kinds.sources import Link

MAX_ARTICLES = 500
_DEFAULT_SECONDS = 120


def run(node: Fetch, visit: Visit) -> Outcome:
    plan = fill_in(visit.scope.workflow.data["nodes"][visit.name], visit.variables("", ""))
    since = _since(plan.since, visit)
    deadline = visit.deadline if node.timeout else visit.deadline.within(_DEFAULT_SECONDS, "The fetch")
    ask = partial(visit.run.services.sources, visit.path, folder=visit.scope.workflow.folder, since=since)
    # One source that never ends must not leave the articles no time.
    first = deadline.within(deadline.remaining * 2 / 3, "The fetch") if plan.full_text else deadline
    readings = ask([entry.source for entry in plan.sources if entry.source], deadline=first)
    read = list(each_source(plan.sources, readings))
    for entry, reading in read:
        for warning in reading.warnings:
            visit.warn(f"{entry.label}: {warning}")
    read = [(entry, reading) for entry, reading in read if not reading.feeds]
    failures = [f"{entry.label} ({reading.error})" for entry, reading in read if reading.error]
    for failure in failures:
        visit.warn(f"Could not read {failure}.")
    items = _kept(read, plan, since, visit)
    if plan.full_text:
        links = {handle: link for entry, reading in read for handle, link in links_of(entry, reading.items).items()}
        items = _with_articles(items, links, partial(ask, deadline=deadline), visit)
    written = [entry.label for entry in plan.sources]
    fetched = Fetched(written=written, sources=[entry.label for entry, _ in read], unread=failures, limit=plan.limit)
    return replace(outcome(items, fetched, visit), fetched=fetched)


def outcome(items: list[Item], fetched: Fetched, visit: Visit) -> Outcome:
    failures = fetched["unread"]
    if items:
        return Outcome(value=items)
    # A day on which nothing could be read must not pass for a quiet one.
    if len(failures) == len(fetched["sources"]):
        return Outcome(port=None, trouble=("source", f"No source could be read: {'; '.join(failures)}."))
    if visit.is_wired("empty"):
        return Outcome(port="empty", value="Nothing new.", decisions=["empty"])
    if failures:
        return Outcome(port=None, trouble=("source", f"Nothing was new, and it could not read {'; '.join(failures)}."))
    return Outcome(port=None)


def _since(since: str | None, visit: Visit) -> datetime | None:
    if since == "last_run":
        return visit.run.services.seen.last_good_slot()
    return visit.run.slot - timedelta(seconds=parse_duration(since)) if since else None


def _kept(read: Sequence[tuple[Entry, Reading]], plan: FetchPlan, since: datetime | None, visit: Visit) -> list[Item]:
    known_as: dict[int, str] = {}
    for entry, reading in read if plan.new_only else ():
        known_as.update(zip(map(id, reading.items), identities(reading.items, entry), strict=True))
    tell_apart(read)  # only now, since the numbers that it adds depend on which sources could be read
    offers = [select(reading.items, since, plan.include, plan.exclude) for _, reading in read]
    if plan.new_only:
        pairs = [[(known_as[id(item)], item_handle(item)) for item in offer] for offer in offers]
        claimed = visit.run.services.seen.claim(pairs, plan.limit)
        offers = [[item for item in offer if item_handle(item) in claimed] for offer in offers]
    return newest_first(item for offer in offers for item in offer[: plan.limit])


def _with_articles(
    items: list[Item], links: Mapping[str, Link], ask: Callable[[list[Link]], list[Reading]], visit: Visit
) -> list[Item]:
    wanted = {handle: links[handle] for handle in map(item_handle, items) if handle in links}
    asked = list(dict.fromkeys(wanted.values()))[:MAX_ARTICLES]
    pages = dict(zip(asked, ask(asked), strict=True))
    too_many = Reading(error=f"a fetch reads at most {MAX_ARTICLES}")
    articles = {handle: pages.get(link, too_many) for handle, link in wanted.items()}
    if failed := Counter(article.error for article in articles.values() if article.error):
        why = [f"{reason} ({count})" for reason, count in failed.most_common(3)] + ["others"] * (len(failed) > 3)
        share = f"{failed.total()} of {plural(len(wanted), 'article')}"
        visit.warn(f"Could not read {share}, so the source's own text was kept: {'; '.join(why)}.")

    def in_full(item: Item) -> Item:
        """A page behind a paywall may say less than the feed did."""
        found = articles.get(item_handle(item), Reading()).items
        return item | {"text": max((one["text"] for one in (item, *found)), key=len)}

    return list(map(in_full, items))
