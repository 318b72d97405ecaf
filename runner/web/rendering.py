"""The templates, and how values read in them."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime, tzinfo
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

import jinja2
from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from runner.content import html
from runner.content.items import is_items, why_quoted
from runner.content.markdown import demote_headings
from runner.content.text import controls_as_spaces
from runner.content.values import Value, as_text, dollars, plural, shorten
from runner.core.times import iso, now, parse_time, spell_duration

_UNITS = (("day", 86400, 2), ("hour", 3600, 1.5), ("minute", 60, 1.5), ("second", 1, 0))


def is_for_readers(request: Request) -> bool:
    """A page that a feedback link opens leads nowhere else."""
    return str(request.scope["path"]).startswith("/feedback/")


def page(
    request: Request, template: str, status: int = 200, headers: Mapping[str, str] | None = None, /, **values: Any
) -> Response:
    return HTMLResponse(render(request, template, **values), status, headers)


def render(request: Request, template: str, /, **values: Any) -> str:
    live = request.app.state.backend.live()
    zone = ZoneInfo(live.repo.settings.timezone) if live and live.repo.settings.timezone else UTC

    def zone_of(schedule: str | None) -> tzinfo:
        """Every page gives a schedule's times in its own zone."""
        known = live and schedule in live.repo.schedule_paths
        return live.repo.schedule(schedule).zone(live.repo.settings) if known else zone

    caller = request.state.caller
    shared = {
        "path": request.scope["path"],
        "caller": caller,
        "may": lambda role: bool(caller and caller.may(role)),
        "for_readers": is_for_readers(request),
        "trusted": request.state.trusted,
        "zone_of": zone_of,
        "environment": request.app.state.backend.state.environment if request.state.trusted else None,
    }
    return controls_as_spaces(_templates.get_template(template).render(shared | values))


def relative(moment: datetime | str) -> str:
    seconds = (_instant(moment) - now()).total_seconds()
    unit, size = next((unit, size) for unit, size, least in _UNITS if abs(seconds) >= size * least)
    span = plural(round(abs(seconds) / size), unit)
    return f"in {span}" if seconds > 0 else "just now" if seconds > -5 else f"{span} ago"


def clock(moment: datetime | str, zone: tzinfo) -> str:
    local, today = _instant(moment).astimezone(zone), now().astimezone(zone).date()
    near = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}.get((local.date() - today).days)
    day = f"{local:%a} {local.day} {local:%b}" + (f" {local.year}" if local.year != today.year else "")
    label = f"{local:%Z}"  # a zone with no abbreviation gives its bare offset
    return f"{near or day}, {local:%H:%M} {label if label.isalpha() else f'UTC{label}'}"


def title_of(answer: str) -> str:
    return next(iter(_paragraphs(answer)), "Untitled")


def opening(answer: str) -> str:
    """What follows the title, without the headings."""
    title = title_of(answer)
    return " · ".join(text for text in _paragraphs(answer, headings=False) if text != title)


def _paragraphs(answer: str, *, headings: bool = True) -> list[str]:
    tokens = html.parse(answer[:1000])
    wanted = (token for place, token in enumerate(tokens) if headings or tokens[place - 1].type != "heading_open")
    texts = (html.words(token.children or []) or token.content for token in wanted)
    return [text for text in texts if text.strip()]


def _instant(moment: datetime | str) -> datetime:
    return parse_time(moment) if isinstance(moment, str) else moment


def _money(amount: float | None) -> str:
    """Cents are enough, until they would hide a small cost."""
    return f"${amount:,.2f}" if amount and amount >= 0.1 else dollars(amount and float(f"{amount:.2g}"))


def plain(value: Value) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("runner.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.tests.update(items=is_items)
_templates.filters.update(
    markdown=lambda text: Markup(html.to_html(demote_headings(text, 1))),  # a page has its own first heading
    money=_money,
    plain=plain,
    as_text=as_text,
    why_quoted=why_quoted,
    plural=plural,
    shorten=shorten,
    relative=relative,
    clock=clock,
    iso=lambda moment: iso(_instant(moment)),
    number="{:,}".format,
    seconds=lambda seconds: f"{seconds:.1f}s" if seconds < 60 else spell_duration(seconds),
    title_of=title_of,
    opening=opening,
    segment=lambda name: quote(name, safe=""),
)
