"""What a test puts in the place of a source, a tool, a person or the memory store."""

from collections.abc import Collection
from datetime import date, datetime, time
from typing import Any

from runner.content.items import Item, make_item
from runner.core.times import parse_time
from runner.kinds.fields import ANY, TEXT, WORDS, Declared, Type, choice, declare, list_of, mapping_of, record
from runner.kinds.source import Source

_ITEM_FIELDS = {
    "title": TEXT.schema,
    "id": {**TEXT.schema, "description": "Default: the URL, else the title."},
    "url": {"type": ["string", "null"]},
    "source": TEXT.schema,
    "published": {"type": ["string", "null"], "description": "A date or a time, in UTC unless it says otherwise."},
    "text": TEXT.schema,
    "full_text": {**TEXT.schema, "description": "Its article, for a fetch with `full_text`."},
}
ITEM = {"type": "object", "properties": _ITEM_FIELDS, "required": ["title"]}
EVENT = {**ITEM, "properties": _ITEM_FIELDS | dict.fromkeys(("start", "end", "location"), TEXT.schema)}
# Which of these an entry must be depends on its source, which only the workflow knows. An editor still gets hints.
_ITEMS = list_of(Type({"type": "object", "anyOf": [{"description": "A row of a `sql` source."}, EVENT]}))


class Outage(Declared):
    error: str = declare(WORDS, "The error to fail with.")


class ToolResult(Declared):
    constraints = {"anyOf": [{"required": ["result"]}, {"required": ["error"]}]}  # noqa: RUF012 - a ClassVar

    when: str | None = declare(
        WORDS,
        "The result is used only if this text occurs in the call's arguments, or in the request's URL or body.",
        default=None,
    )
    result: Any = declare(ANY, "What the call gives.", default=None)
    error: str | None = declare(WORDS, "The error to fail with.", default=None)


class Decision(Declared):
    decision: str = declare(choice("approved", "rejected"), "The person's answer.")
    note: str = declare(TEXT, "What must change, if the draft is rejected.", default="")
    edit: Any = declare(ANY, "The person's own version, which replaces an approved draft.", default=None)


def _or_outage(items: Type) -> Type:
    return Type(
        {"if": {"type": "object"}, "then": Outage.schema(), "else": items.schema},
        lambda value: Outage.build(value) if isinstance(value, dict) else items.convert(value),
    )


class Feeds(Declared):
    feeds: dict[str, tuple[dict[str, Any], ...] | Outage] = declare(
        mapping_of(_or_outage(list_of(Type(ITEM)))),
        "For an `opml` source, the items or the error of each feed, by the feed's name.",
    )


_ONE_SOURCE = _or_outage(_ITEMS)
SOURCE_STAND_IN = Type(
    {"if": {"type": "object", "required": ["feeds"]}, "then": Feeds.schema(), "else": _ONE_SOURCE.schema},
    lambda value: Feeds.build(value) if isinstance(value, dict) and "feeds" in value else _ONE_SOURCE.convert(value),
)
TOOL_RESULT = record(ToolResult, short_for="result")
DECISION = record(Decision, short_for="decision")


def tool_of(operation: str, tools: Collection[str]) -> str | None:
    """An operation is called by its tool's name, or is `NAME_verb`."""
    return max((name for name in tools if f"{operation}_".startswith(f"{name}_")), key=len, default=None)


def event_time(written: str, day: date) -> date:
    """A time on that day such as `09:15`, a date, or a date and a time. Raises ValueError."""
    if ":" in written[:3]:
        return datetime.combine(day, time.fromisoformat(written.zfill(5)))
    return datetime.fromisoformat(written) if ":" in written else date.fromisoformat(written)


def names_of(source: Source) -> list[str]:
    """What a test may call a source: its name, and its address."""
    return [name for name in (source.name, getattr(source, source.key)) if name and isinstance(name, str)]


def item_of(fields: dict[str, Any], source: str) -> Item:
    item = make_item(
        id=fields.get("id") or fields.get("url") or fields["title"],
        title=fields["title"],
        source=fields.get("source", source),
        url=fields.get("url"),
        published=parse_time(fields["published"]) if fields.get("published") else None,
        text=fields.get("text", ""),
    )
    return item | {key: value for key, value in fields.items() if key not in item}
