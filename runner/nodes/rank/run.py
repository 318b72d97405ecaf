import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from runner.content.items import Item, horizon, item_handle
from runner.content.values import Value, as_text, shorten
from runner.core.errors import ErrorKind, RunError
from runner.engine.context import Visit
from runner.engine.local_models import local_model
from runner.language.templates import evaluate, render
from runner.nodes.rank.given import Link, has_own_links, items_of, links_of, sources_of, with_links
from runner.nodes.rank.interests import closeness
from runner.nodes.rank.merging import Clue, clues_of, merge
from runner.nodes.rank.ordering import by_trend
from runner.nodes.rank.spec import Rank
from runner.nodes.rank.titles import likeness
from runner.nodes.rank.trends import trends_of, were_told
from runner.nodes.rank.words import is_english
from runner.records.steps import Outcome
from runner.records.stories import Past, Report, Sighting

if TYPE_CHECKING:
    from runner.nodes.rank.meaning import Meanings

_COMPARED_TITLES = 8
_ENOUGH_TEXT = 500


@dataclass(frozen=True)
class _Story:
    members: list[Item]
    """The one that tells it best comes first."""
    clues: list[Clue]
    sources: list[str]
    links: list[Link]

    @property
    def title(self) -> str:
        return str(self.members[0]["title"])

    @property
    def handles(self) -> list[str]:
        return [item_handle(member) for member in self.members]


def run(node: Rank, visit: Visit) -> Outcome:
    top, history = _top(node, visit), visit.run.services.stories
    items, about = items_of(visit.value, visit.arrivals[0].edge.source), visit.render(node.about or "").strip()
    meanings = _meanings(visit) if items and (node.merge == "meaning" or (about and is_english(about))) else None
    for_merging = meanings if node.merge == "meaning" else None
    stories = _stories(items, for_merging)
    close = closeness(about, [story.members[0] for story in stories], meanings) if about else [0.0] * len(stories)
    reports = visit.run.withholder.clean([[clue.report for clue in story.clues] for story in stories], visit.guards)
    while True:  # again only if an overlapping run chose its stories meanwhile
        visit.deadline.check()
        past = history.past(visit.path)
        standings = _standings(stories, past, for_merging)
        kept = dict(_ranked(node, visit, stories, standings, close)[:top])
        sightings = [
            Sighting(len(story.sources), reports[place], item_handle(kept[place]) if place in kept else None)
            for place, story in enumerate(stories)
        ]
        if history.record(visit.path, visit.key, sightings, past):
            break
    return Outcome(
        port="out" if kept else None,
        value=list(kept.values()) or None,
        kept=[[story.title, one] for story, one in zip(stories, standings, strict=True) if one != "new"] or None,
        merged=[stories[place].handles for place in kept if len(stories[place].members) > 1],
        passed_over=[handle for place, story in enumerate(stories) if place not in kept for handle in story.handles],
        branch_error=None if kept else _unread(visit),
    )


def _top(node: Rank, visit: Visit) -> int | None:
    if not isinstance(node.top, str):
        return node.top
    top = render(node.top, visit.variables(visit.value, node.top))
    if type(top) is not int or top < 1:
        raise RunError("input", f"`top` is {shorten(repr(top), 60)}, but must be a whole number from 1 up.")
    return top


def _meanings(visit: Visit) -> "Meanings | None":
    from runner.nodes.rank.meaning import Meanings  # loads numpy

    encoder = local_model(visit, "embedder", "This run compared the stories by their words alone.")
    return Meanings(encoder, visit.deadline) if encoder else None


def _stories(items: list[Item], meanings: "Meanings | None") -> list[_Story]:
    clues = clues_of([Report(item["source"], item["url"], item["title"], item["published"]) for item in items])

    def story(places: list[int]) -> _Story:
        def merit(place: int) -> tuple[bool, int]:
            """A title that another source agrees with, and then enough text to summarise."""
            others = (other for other in places[:_COMPARED_TITLES] if other != place)
            agreed = any(likeness(clues[place].title, clues[other].title) for other in others)
            return agreed, min(len(items[place]["text"]), _ENOUGH_TEXT)

        best_first = sorted(places, key=merit, reverse=True)
        sources = dict.fromkeys(name for place in best_first for name in sources_of(items[place]))
        members = [items[place] for place in best_first]
        return _Story(members, [clues[place] for place in best_first], list(sources), links_of(members))

    return [story(places) for places in merge(clues, meanings)]


def _standings(stories: Sequence[_Story], past: Past, meanings: "Meanings | None") -> list[str]:
    """Each story's trend, or `told` if it must not be told again."""
    clues = [story.clues for story in stories]
    trends = trends_of(clues, [len(story.sources) for story in stories], past.runs, meanings)
    told = were_told(clues, past.told if past.claimed else (), meanings)
    return [
        past.standings.get(story.title)
        or ("told" if was_told and any(handle in past.claimed for handle in story.handles) else trend)
        for story, trend, was_told in zip(stories, trends, told, strict=True)
    ]


def _ranked(
    node: Rank, visit: Visit, stories: Sequence[_Story], standings: Sequence[str], close: Sequence[float]
) -> list[tuple[int, Item]]:
    """The place of each story that is wanted, with the item that stands for it."""
    wanted: list[tuple[int, Item, Value]] = []
    for place, story in enumerate(stories):
        if standings[place] == "told":
            continue
        gained = {"sources": story.sources, "trend": standings[place]}
        members = [
            member | gained | ({} if has_own_links(member) else {"links": story.links}) for member in story.members
        ]
        members = [member for member in members if not node.where or _evaluate(node.where, member, visit)]
        wanted += [(place, member, _evaluate(node.by, member, visit) if node.by else None) for member in members]
    _require_comparable(wanted)
    best: dict[int, tuple[int, Item, Value]] = {}
    last = horizon(visit.run.slot, visit.run.present)

    def height(one: tuple[int, Item, Value]) -> tuple[bool, bool, Value]:
        _, item, score = one
        return score is not None, score is None or score != item["published"] or score <= last, score

    def latest(story: _Story) -> str:
        return max((date for member in story.members if (date := member["published"] or "") <= last), default="")

    for place, item, score in sorted(wanted, key=height, reverse=True):
        best.setdefault(place, (place, item, score))
    leads = [best[place] for place in sorted(best)]
    order = by_trend([item for _, item, _ in leads], [latest(stories[place]) for place, _, _ in leads], visit.run.slot)
    ranked = sorted((leads[at] for at in order), key=lambda one: (height(one), close[one[0]]), reverse=True)
    return [(place, with_links(item, stories[place].links)) for place, item, _ in ranked]


def _evaluate(expression: str, item: Item, visit: Visit) -> Value:
    try:
        return evaluate(expression, visit.variables("", expression) | {"item": item})
    except RunError as error:
        message = f"{error.message} The item was {shorten(item['title'], 60)!r}."
        raise RunError(error.kind, message, "If only some items have a field, add `| default(0)`.") from error


def _require_comparable(scored: Sequence[tuple[int, Item, Value]]) -> None:
    scores = [(item, score) for _, item, score in scored if score is not None]
    as_words = bool(scores) and isinstance(scores[0][1], str)
    for item, score in scores:
        is_number = isinstance(score, int) or (isinstance(score, float) and not math.isnan(score))
        if not (isinstance(score, str) if as_words else is_number):
            message = f"`by` gave {shorten(as_text([score])[1:-1], 60)} for {shorten(item['title'], 60)!r}."
            raise RunError("template", message, "It must give a number for every item, or text for every item.")


def _unread(visit: Visit) -> tuple[ErrorKind, str] | None:
    """A day with nothing left is not a quiet one if a source could not be read."""
    upstream = [visit.scope.latest.get(name) for name in sorted(visit.scope.workflow.graph.upstream(visit.name))]
    unread = [failure for step in upstream if step and step.fetched for failure in step.fetched["unread"]]
    return ("source", f"No story was left, and it could not read {'; '.join(unread)}.") if unread else None
