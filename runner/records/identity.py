"""Whether an item is a story that was seen before. The docstring of `fetch` states the rule."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from difflib import SequenceMatcher
from typing import NamedTuple

from runner.core.times import parse_time

_COMPARED = 20
_TYPO = 0.8
_MENDED_WITHIN = timedelta(days=1)
_WORD = re.compile(r"\w+")


class Traits(NamedTuple):
    """What tells one item from another. All but the title and the date are digests, and any may be empty."""

    source: str
    id: str
    """Empty if it only repeats the link, or if the source gives it to other items too."""
    link: str
    path: str
    """The link without its query."""
    title: str
    date: str
    text: str
    own_link: bool
    """Whether no other item of the listing has this link."""
    alone: bool
    """Whether the listing has no other item."""
    stamped: bool
    """Whether all the items of the listing have this date, as when a feed gives the time of the request."""


@dataclass(frozen=True)
class Offer:
    """An item that a source lists."""

    handle: str
    traits: Traits | None
    """None if its id is all that counts, as for a commit or a file."""
    keys: Sequence[str]
    """What the seen set would call it without traits, the likeliest first. Format 1 knew every item so."""
    wanted: bool
    """Whether it passed the filters. The others only stop an earlier story from being taken for a new one."""


def recognise(listing: Sequence[Traits], earlier: Sequence[Traits]) -> dict[int, int]:
    """For each item of a listing that is an earlier story of the same source, that story's place.

    `earlier` is oldest first. A story answers for one item at most, so a look-alike beside it is new.
    """
    exact = {_essence(story): place for place, story in enumerate(earlier)}
    latest = {story.link: place for place, story in enumerate(earlier)}
    index: dict[Hashable, list[int]] = defaultdict(list)
    for place, story in enumerate(earlier):
        for key in _clues(story):
            index[key].append(place)

    def replaced(item: Traits, place: int) -> bool:
        """A feed of one item that says A, then B, then A again has said three things."""
        story = earlier[place]
        vouched_for = (item.id and item.id == story.id) or _dates_agree(item, story)
        return item.alone and story.alone and not vouched_for and latest[story.link] != place

    found = {
        at: place
        for at, item in enumerate(listing)
        if (place := exact.get(_essence(item), -1)) >= 0 and not replaced(item, place)
    }
    taken = set(found.values())
    pairs = [
        (_agreement(item, earlier[place]), place, at)
        for at, item in enumerate(listing)
        if at not in found
        for place in {place for key in _clues(item) for place in index[key][-_COMPARED:]} - taken
        if _is_same(item, earlier[place]) and not replaced(item, place)
    ]
    for _, place, at in sorted(pairs, reverse=True):
        if at not in found and place not in taken:
            found[at] = place
            taken.add(place)
    return found


def told_by_another(item: Traits, story: Traits, *, new_link: bool) -> bool:
    """For another source's story at the same link. `new_link` is whether this source has had no story there."""
    if item.title == story.title and (_dates_agree(item, story) or (new_link and not _dates_differ(item, story))):
        return True
    return new_link and item.own_link and story.own_link


def _essence(traits: Traits) -> Hashable:
    return traits.id, traits.link, traits.title, traits.date, traits.text


def _clues(traits: Traits) -> Iterator[Hashable]:
    yield from (value for value in (traits.id, traits.link) if value)
    yield traits.title, traits.date
    yield traits.title, traits.path


def _agreement(item: Traits, story: Traits) -> int:
    return sum(bool(ours) and ours == theirs for ours, theirs in zip(item[1:7], story[1:7], strict=True))


def _is_same(item: Traits, story: Traits) -> bool:
    if item.title == story.title and _dates_agree(item, story):
        return True
    if item.id and item.id == story.id:
        return _is_same_under_one_id(item, story)
    if item.link != story.link or not item.link:
        same_words = (item.title, item.path, item.text) == (story.title, story.path, story.text)
        return same_words and not _dates_differ(item, story) and not (item.id and story.id)
    redated = _dates_differ(item, story)
    own_page = item.own_link and story.own_link
    if item.id and story.id:
        if redated:
            return _is_corrected(item, story)
        one_moment = _dates_agree(item, story) and not item.stamped and "T00:00:00" not in item.date
        return _titles_are_alike(item, story) or (own_page and one_moment)
    if own_page and not (item.alone and story.alone):
        return not redated or _titles_are_alike(item, story)
    return _titles_are_alike(item, story) and (not redated or bool(item.text and item.text == story.text))


def _is_same_under_one_id(item: Traits, story: Traits) -> bool:
    """An id is trusted unless it looks reused: as a place in the list, or as the one id of a feed of one item."""
    moved, retitled = item.link != story.link, not _titles_are_alike(item, story)
    if _dates_agree(item, story) and not item.stamped and "T00:00:00" not in item.date:
        return True
    if item.alone and story.alone:
        return moved + retitled + _dates_differ(item, story) + (item.text != story.text) < 2
    return not (retitled and (moved or (not item.own_link and _dates_differ(item, story))))


def _dates_agree(item: Traits, story: Traits) -> bool:
    return bool(item.date) and item.date == story.date


def _dates_differ(item: Traits, story: Traits) -> bool:
    return bool(item.date and story.date) and item.date != story.date and not (item.stamped and story.stamped)


def _is_corrected(item: Traits, story: Traits) -> bool:
    """Published again within a day, with only the spelling of the title changed."""
    soon = abs(parse_time(item.date) - parse_time(story.date)) < _MENDED_WITHIN
    return soon and item.title != story.title and _differ_in_spelling(item.title, story.title)


def _titles_are_alike(item: Traits, story: Traits) -> bool:
    """Equal but for spelling, or for words that only one has. Another number makes another title."""
    ours, theirs = (set(_WORD.findall(traits.title)) for traits in (item, story))
    extended = bool(ours and theirs) and (ours <= theirs or theirs <= ours)
    return _numbers(item.title) == _numbers(story.title) and (extended or _differ_in_spelling(item.title, story.title))


def _differ_in_spelling(one: str, other: str) -> bool:
    ours, theirs = _WORD.findall(one), _WORD.findall(other)
    if not (ours and theirs) or _numbers(one) != _numbers(other):
        return one == other
    changes = [
        ("".join(ours[a:b]), "".join(theirs[c:d]))
        for tag, a, b, c, d in SequenceMatcher(None, ours, theirs).get_opcodes()
        if tag != "equal"
    ]
    return all(_is_typo(*change) for change in changes)


def _is_typo(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(long) - len(short) > 1 and long.endswith(short):  # as "unavailable" is no slip for "available"
        return False
    return sorted(one) == sorted(other) or SequenceMatcher(None, one, other).ratio() >= _TYPO


def _numbers(title: str) -> list[str]:
    return re.findall(r"\d+", title)
