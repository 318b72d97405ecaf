"""Chooses how a value is shown: as stories, events, a table, a list or the text that it is."""

from collections.abc import Hashable
from datetime import datetime
from textwrap import indent

from runner.content.items import Item, is_item, make_item
from runner.content.markdown import demote_headings, literal
from runner.content.values import Value
from runner.nodes.brief.events import agenda, entry, is_event
from runner.nodes.brief.stories import byline, headline, lead
from runner.nodes.brief.tables import cell, table

_BREAK = "  \n"
_SHOWN_IN_A_STORY = {"title", "url", "source", "text", "summary"}


def lay_out(value: Value, slot: datetime, below: int = 2) -> str:
    """Markdown, with any headings under level `below`. It is empty if there is nothing to show."""
    if isinstance(value, str):
        return demote_headings(value.strip(), below)
    if isinstance(value, dict) and not is_item(value):
        return "\n".join(f"- {literal(f'{key}: {cell(inner)}')}" for key, inner in value.items() if cell(inner))
    groups: dict[Hashable, list[Value]] = {}
    for element in map(_as_story, value) if isinstance(value, list) else [value]:
        if is_item(element) or cell(element):
            groups.setdefault(_group_of(element), []).append(element)
    blocks = []
    for group, elements in groups.items():
        if group == "events":
            blocks.append(agenda(elements, slot))
        elif group == "stories":
            blocks.append("\n\n".join(_story(item, slot, below) for item in elements))
        elif group == "mappings":
            blocks.append(table(elements))
        elif group == "plain":
            marker = "- " if isinstance(value, list) else ""
            blocks.append("\n".join(marker + literal(cell(element)) for element in elements))
        else:
            caption = [f"{'#' * (below + 1)} {literal(cell(elements[0]['source']))}"] if len(groups) > 1 else []
            blocks += [*caption, table([item["row"] for item in elements])]
    return "\n\n".join(blocks)


def _as_story(element: Value) -> Value:
    """A mapping with a title, a link and nothing that a story would leave out."""
    fits = isinstance(element, dict) and {"title", "url"} <= element.keys() <= _SHOWN_IN_A_STORY
    return make_item(id="", title="", source="") | element if fits else element


def _group_of(element: Value) -> Hashable:
    if not is_item(element):
        return "mappings" if isinstance(element, dict) else "plain"
    if "result" in element or element.get("checked"):  # a table or an agenda has no place for what was written
        return "stories"
    if isinstance(row := element.get("row"), dict) and row:
        return cell(element["source"]), *row
    return "events" if is_event(element) else "stories"


def _story(item: Item, slot: datetime, below: int) -> str:
    first = entry(item, slot) if is_event(item) else headline(item)
    if "result" in item:
        summary = lead(item) if item.get("checked") else ""
        lines, between = [first, summary, lay_out(item["result"], slot, below + 1), byline(item, slot)], "\n\n"
    else:
        lines, between = [first, lead(item), byline(item, slot)], _BREAK
    return "- " + indent(between.join(filter(None, lines)), "  ").lstrip()
