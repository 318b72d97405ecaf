from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from runner.content.items import UNREAD_DATE, Item, horizon, item_handle, newest_first
from runner.content.values import plural
from runner.engine.context import Visit
from runner.nodes.fetch.choosing import links_of, select, tell_apart
from runner.nodes.fetch.filling import Entry, FetchPlan, each_source, fill_in
from runner.nodes.fetch.offers import keys_of, offers_of, traits_of
from runner.nodes.fetch.origins import origins_of, own_texts
from runner.nodes.fetch.recency import Recency
from runner.nodes.fetch.spec import Fetch
from runner.records.reading import Reading
from runner.records.steps import Fetched, Outcome
from runner.sources.calendar.items import by_start
from runner.sources.calendar.spec import Calendar
from runner.sources.page.spec import Link

MAX_ARTICLES = 500
"""Limit: `full_text` reads up to {} articles. The other items keep their own text, with a warning."""
_DEFAULT_SECONDS = 120
"""Limit: A `fetch` may take {:time}, unless it sets a `timeout`. Sources that are not done by then have failed."""


def run(node: Fetch, visit: Visit) -> Outcome:
    plan = fill_in(visit.scope.workflow.data["nodes"][visit.name], visit.variables("", ""), visit.run.repo.registry)
    recency = Recency(plan, visit)
    deadline = visit.deadline if node.timeout else visit.deadline.within(_DEFAULT_SECONDS, "The fetch")
    ask = partial(
        visit.run.services.sources,
        visit.path,
        folder=visit.scope.workflow.folder,
        since=recency.earliest,
        slot=visit.run.slot,
    )
    # One source that never ends must not leave the articles no time.
    first = deadline.within(deadline.remaining * 2 / 3, "The fetch") if plan.full_text else deadline
    readings = ask([entry.source for entry in plan.sources if entry.source], deadline=first)
    read = list(each_source(plan.sources, readings))
    for entry, reading in read:
        for warning in reading.warnings:
            visit.warn(f"{entry.label}: {warning}")
    items = listed = _kept(read, plan, recency, visit)
    read = [(entry, reading) for entry, reading in read if not reading.feeds]
    failures = [f"{entry.label} ({reading.error})" for entry, reading in read if reading.error]
    for failure in failures:
        visit.warn(f"Could not read {failure}.")
    if plan.full_text:
        links = {handle: link for entry, reading in read for handle, link in links_of(entry, reading.items).items()}
        items = _with_articles(items, links, partial(ask, deadline=deadline), visit)
    written = [entry.label for entry in plan.sources]
    fetched = Fetched(written=written, sources=[entry.label for entry, _ in read], unread=failures, limit=plan.limit)
    fetched["origins"] = list(origins_of(read, listed))
    if plan.full_text and (texts := own_texts(listed, items, plan)):
        fetched["own_texts"] = texts
    return replace(outcome(items, fetched, visit), fetched=fetched)


def outcome(items: list[Item], fetched: Fetched, visit: Visit) -> Outcome:
    failures = fetched["unread"]
    if items:
        return Outcome(value=items)
    # A day on which nothing could be read must not pass for a quiet one.
    if len(failures) == len(fetched["sources"]):
        return Outcome(port=None, branch_error=("source", f"No source could be read: {'; '.join(failures)}."))
    if visit.is_wired("empty"):
        return Outcome(port="empty", value="Nothing new.", decisions=["empty"])
    if failures:
        return Outcome(
            port=None, branch_error=("source", f"Nothing was new, and it could not read {'; '.join(failures)}.")
        )
    return Outcome(port=None)


def _kept(read: Sequence[tuple[Entry, Reading]], plan: FetchPlan, recency: Recency, visit: Visit) -> list[Item]:
    latest = horizon(visit.run.slot, visit.run.present)
    listings = [newest_first(reading.items, latest) for _, reading in read]
    unread_dates = {id(item): item.pop(UNREAD_DATE, None) for items in listings for item in items}
    traits, keys, kept = [], [], []
    for (entry, reading), items in zip(read, listings, strict=True):
        known = plan.new_only or plan.since == "last_run"
        traits.append(traits_of(items, entry) if known else [None] * len(items))
        keys.append(keys_of(items, entry) if plan.new_only else [])
        if reading.error:
            recency.hold(entry)
        kept.append(
            [] if reading.error else select(recency.recent(entry, items, traits[-1]), plan.include, plan.exclude)
        )
    wanted = kept
    tell_apart(read)  # only now, since the numbers that it adds depend on which sources could be read
    if plan.new_only:
        withhold = partial(visit.run.withholder.clean, guards=visit.guards)
        offers = [
            offers_of(*of_one_source, withhold) for of_one_source in zip(listings, traits, keys, kept, strict=True)
        ]
        claimed = visit.run.services.seen.claim(offers, plan.limit)
        kept = [[item for item in items if item_handle(item) in claimed] for items in kept]
    recency.save()
    for (entry, _), items, offered in zip(read, kept, wanted, strict=True):
        if cut := _cut_short(entry, items, offered, plan):
            visit.warn(f"{entry.label}: {cut}")
        if plan.since and (dates := [date for item in items[: plan.limit] if (date := unread_dates[id(item)])]):
            count = plural(len(dates), "item")
            visit.warn(f"{entry.label}: `since` kept {count} with a date that cannot be read, such as {dates[0]!r}")
    merged = newest_first((item for items in kept for item in items[: plan.limit]), latest)
    return _events_in_order(merged, read)


def _cut_short(entry: Entry, kept: list[Item], offered: list[Item], plan: FetchPlan) -> str:
    noun = entry.source.counted_as if entry.source else ""
    if not noun or len(kept) < plan.limit or kept[plan.limit - 1] is offered[-1]:
        return ""
    if plan.new_only:
        return (
            f"`limit` kept the first {plural(plan.limit, f'new {noun}')}, and there may be more. Raise it on the fetch."
        )
    return f"`limit` kept the first {plan.limit:,} of {plural(len(kept), noun)}. Raise it on the fetch."


def _events_in_order(items: list[Item], read: Sequence[tuple[Entry, Reading]]) -> list[Item]:
    """Several calendars make one day. Other items keep their places."""
    events = {id(item) for entry, reading in read if isinstance(entry.source, Calendar) for item in reading.items}
    ordered = iter(sorted((item for item in items if id(item) in events), key=by_start))
    return [next(ordered) if id(item) in events else item for item in items]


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
