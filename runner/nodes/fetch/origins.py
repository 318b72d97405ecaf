"""Which source gave each item, from which `runs to-test` writes the stand-ins."""

from collections.abc import Iterator, Sequence

from runner.content.items import Item, short_handle
from runner.nodes.fetch.choosing import select
from runner.nodes.fetch.filling import Entry, FetchPlan
from runner.records.reading import Reading
from runner.records.steps import Origin


def origins_of(read: Sequence[tuple[Entry, Reading]], kept: list[Item]) -> Iterator[Origin]:
    """An OPML file is given by its feeds."""
    ids = set(map(id, kept))
    for entry, reading in read:
        written = entry.listed_in or entry
        yield Origin(
            name=written.name,
            address=written.filled_address,
            feed=entry.label.removesuffix(f" in {written.label}") if entry.listed_in else None,
            holds=entry.source.counted_as if entry.source else "",
            error=reading.error,
            items=[short_handle(item) for item in reading.items if id(item) in ids],
        )


def own_texts(listed: list[Item], in_full: list[Item], plan: FetchPlan) -> dict[str, str]:
    """What the source said of each item whose article would not have passed the filters."""
    passing = set(map(id, select(in_full, plan.include, plan.exclude)))
    pairs = zip(listed, in_full, strict=True)
    return {short_handle(item): item["text"] for item, whole in pairs if id(whole) not in passing}
