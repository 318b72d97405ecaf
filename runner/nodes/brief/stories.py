"""The three lines of a story: its title, what it says, and where it is from."""

import itertools
import re
from contextlib import suppress
from datetime import datetime

from runner.content.html import parse, words
from runner.content.items import Item
from runner.content.markdown import link, literal
from runner.content.values import Value, shorten
from runner.nodes.brief.tables import cell

LONGEST_LEAD = 280
_READ_FOR_A_LEAD = 4000
_WHOLE_SENTENCES = re.compile(r".{80,}(?:[.!?][\"”’)]?(?= [^a-z0-9])|[。！？])")
_TRENDS = ("rising", "fading")  # most stories are new or steady, so to say it tells nothing


def linked(label: str, url: Value) -> str:
    is_web = isinstance(url, str) and url.lower().startswith(("http://", "https://"))
    return link(label, url) if is_web else literal(label)


def headline(item: Item) -> str:
    return f"**{linked(cell(item['title']), item['url']) or 'Untitled'}**"


def lead(item: Item) -> str:
    summary = cell(item.get("summary"))
    text = summary if item.get("checked") else _opening(summary or _prose(item))
    if text.rstrip(".") in ("", cell(item["title"]).rstrip(".")):
        return ""
    return literal(f"“{text}”" if item.get("checked") == "quoted" else text)


def byline(item: Item, slot: datetime) -> str:
    if "short_sha" in item:
        facts = [item["source"], item.get("author"), item["short_sha"]]
    elif "path" in item:
        facts = [item["path"]]
    elif _is_run(item):
        facts = [_local(item["published"], slot), item["id"]]
    else:
        facts = []
    parts = [literal(cell(fact)) for fact in facts] if facts else _sources(item)
    line = " · ".join(filter(None, [*parts, item["trend"] if item.get("trend") in _TRENDS else ""]))
    return line and f"*{line}*"


def _sources(item: Item) -> list[str]:
    """A story from one source has its link in its title."""
    links = item.get("links")
    links = [one for one in links if isinstance(one, dict)] if isinstance(links, list) else []
    pairs = dict.fromkeys((cell(one.get("source")), cell(one.get("url"))) for one in links)
    names = item["sources"] if isinstance(item.get("sources"), list) else []
    named = {name for name, _ in pairs}
    pairs |= dict.fromkeys((name, "") for name in map(cell, names or [item["source"]]) if name not in named)
    return [linked(name, url if len(pairs) > 1 or url != item["url"] else None) for name, url in pairs]


def _is_run(item: Item) -> bool:
    return item.keys() >= {"status", "workflow", "cost_usd"}


def _local(moment: Value, slot: datetime) -> str:
    with suppress(TypeError, ValueError):
        local = datetime.fromisoformat(moment).astimezone(slot.tzinfo)
        return f"{local:%a} {local.day} {local:%b %H:%M}"
    return ""


def _prose(item: Item) -> str:
    """A file and a run's answer are Markdown, whose marks and headings would clutter a lead."""
    text = str(item["text"] or "")[:_READ_FOR_A_LEAD]
    if "path" not in item and not _is_run(item):
        return cell(text)
    pairs = itertools.pairwise(parse(text))
    found = [cell(words(inline.children or [])) for opening, inline in pairs if opening.type == "paragraph_open"]
    return " ".join([*(one if one.endswith(tuple(".!?:。")) else f"{one} ·" for one in found[:-1]), *found[-1:]])


def _opening(text: str) -> str:
    if len(text) <= LONGEST_LEAD:
        return text
    if sentences := _WHOLE_SENTENCES.match(text[:LONGEST_LEAD]):
        return sentences[0]
    whole_words = text[:LONGEST_LEAD].rpartition(" ")[0]  # a cut inside a number would change it
    return f"{whole_words}…" if len(whole_words) > LONGEST_LEAD // 2 else shorten(text, LONGEST_LEAD)
