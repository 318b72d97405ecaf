"""What each service is sent: its markup, its limits, and how its Apprise plugin is called."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from apprise import NotifyFormat, OverflowMode
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.google_chat import NotifyGoogleChat
from apprise.plugins.matrix import NotifyMatrix
from apprise.plugins.mattermost import NotifyMattermost
from apprise.plugins.ntfy import NotifyNtfy
from apprise.plugins.rocketchat import NotifyRocketChat
from apprise.plugins.slack import NotifySlack, SlackMode
from apprise.plugins.telegram import NotifyTelegram
from apprise.plugins.workflows import NotifyWorkflows
from apprise.plugins.zulip import NotifyZulip
from markdown_it.token import Token

from runner.targets.notify import markup
from runner.targets.notify.outline import outline
from runner.targets.notify.split import length, split

Step = Callable[[], bool]
"""Sends one part to one recipient, and says whether it was taken."""

_SLACK_SECTION = 3000
"""Limit: A message to Slack is split into parts of {} characters."""
_DISCORD_CONTENT = 2000
"""Limit: A message to Discord is split into parts of {} characters."""
_TELEGRAM_TEXT = 4096
"""Limit: A message to Telegram is split into parts of {} characters, each with up to {_TELEGRAM_ENTITIES} links and
styles.
"""
_TELEGRAM_ENTITIES = 100
_NTFY_BYTES = 4095
"""Limit: A message to ntfy is split into parts of {:size}."""
_NTFY_JSON = 7700  # Apprise attaches a request of over 8,000 bytes as a file, and the topic and options need room
_NUMBERING = len(" (100/100)")
# These render their own markup whatever the URL says, and it is not what their plugins declare.
_OWN_MARKUP = {
    NotifyMattermost: markup.MATTERMOST,
    NotifyZulip: markup.ZULIP,
    NotifyRocketChat: markup.ROCKET_CHAT,
    NotifyGoogleChat: markup.GOOGLE_CHAT,
    NotifyWorkflows: markup.TEAMS,
}


def steps(plugin: Any, title: str, tokens: list[Token]) -> list[list[Step]]:
    """For each recipient, its parts in order."""
    for kind, prepare in ((NotifySlack, _slack), (NotifyDiscord, _discord), (NotifyTelegram, _telegram)):
        if isinstance(plugin, kind):
            return prepare(plugin, title, tokens)
    return _other(plugin, title, tokens)


def _slack(plugin: Any, title: str, tokens: list[Token]) -> list[list[Step]]:
    plugin.use_blocks = True  # Slack folds the older kind of message away behind "Show more"
    parts = _parts(plugin, title, tokens, markup.SLACK, lambda part: length(part) <= _SLACK_SECTION)
    if plugin.mode in (SlackMode.WORKFLOW, SlackMode.WORKFLOW_TRIGGER):
        plugin.channels = [None]
    return _for_each(plugin, "channels", parts, NotifyFormat.MARKDOWN)


def _discord(plugin: Any, title: str, tokens: list[Token]) -> list[list[Step]]:
    ping = plugin.ping_payload(" ".join(plugin.ping)).get("content", "")
    ending = "\n" if ping else ""
    parts = _parts(plugin, title, tokens, markup.DISCORD, lambda part: length(part + ending + ping) <= _DISCORD_CONTENT)
    return [[partial(_send, plugin, part + ending, NotifyFormat.MARKDOWN) for part in parts]]


def _telegram(plugin: Any, title: str, tokens: list[Token]) -> list[list[Step]]:
    def fits(part: str) -> bool:
        return length(part) <= _TELEGRAM_TEXT and part.count("</") <= _TELEGRAM_ENTITIES

    return _for_each(plugin, "targets", _parts(plugin, title, tokens, markup.TELEGRAM, fits), NotifyFormat.HTML)


def _other(plugin: Any, title: str, tokens: list[Token]) -> list[list[Step]]:
    form, written_as = _format(plugin)
    # A title that its field cannot hold goes in the body, as does one that is all there is to say.
    heading = written_as.escape(title) if isinstance(plugin, NotifyWorkflows) else markup.defuse(title)
    if not tokens or length(heading) + _NUMBERING > plugin.title_maxlen:
        heading = ""
    room: int = plugin.body_maxlen - plugin.overflow_buffer
    if heading and plugin.overflow_amalgamate_title:
        room -= length(heading) + _NUMBERING + len("\r\n")

    def fits(part: str) -> bool:
        if isinstance(plugin, NotifyNtfy):  # a longer message would arrive as an attachment
            return len(part.encode()) <= _NTFY_BYTES and len(json.dumps(heading + part)) <= _NTFY_JSON
        return length(part) <= room and length(plugin.dialect_convert(part, form)) <= room

    def send(part: str, number: int) -> bool:
        if plugin.body_max_line_count:  # Apprise would drop the lines past it
            part = " ".join(part.split())
        if isinstance(plugin, NotifyMattermost):
            part = markup.without_slack_links(part)
        numbered = f"{heading} ({number}/{len(parts)})" if heading and len(parts) > 1 else heading
        return send_whole(plugin, numbered, part, form)

    parts = _parts(plugin, "" if heading else title, tokens, written_as, fits)
    return [[partial(send, part, number) for number, part in enumerate(parts, 1)]]


def _format(plugin: Any) -> tuple[NotifyFormat, markup.Markup]:
    """What Apprise is told that the message is, and how it is written."""
    if own := _OWN_MARKUP.get(type(plugin)):
        return NotifyFormat.TEXT, own  # Apprise converts no text
    form = plugin.resolve_format()
    if isinstance(plugin, NotifyMatrix) and form == NotifyFormat.MARKDOWN and plugin.mode != "slack":
        form = NotifyFormat.HTML  # Matrix takes only HTML, and Apprise's Markdown would show some of our backslashes
    return form, {NotifyFormat.HTML: markup.HTML, NotifyFormat.MARKDOWN: markup.MARKDOWN}.get(form, markup.TEXT)


def send_whole(plugin: Any, title: str, body: str, form: NotifyFormat) -> bool:
    upstream = OverflowMode.UPSTREAM
    return bool(plugin.notify(body=body, title=title, body_format=form, body_passthrough=False, overflow=upstream))


def _parts(
    plugin: Any, title: str, tokens: list[Token], written_as: markup.Markup, fits: Callable[[str], bool]
) -> list[str]:
    first_only = plugin.overflow_mode == OverflowMode.TRUNCATE
    return split(outline(tokens, title, written_as.table_width), written_as, fits, first_only=first_only) or ["(empty)"]


def _for_each(plugin: Any, attribute: str, parts: list[str], form: NotifyFormat) -> list[list[Step]]:
    """One recipient at a time, or a retry for one would repeat the part to all."""

    def send(recipients: list[Any], part: str) -> bool:
        setattr(plugin, attribute, recipients)
        return _send(plugin, part, form)

    each = [[recipient] for recipient in getattr(plugin, attribute)] or [[]]
    return [[partial(send, recipients, part) for part in parts] for recipients in each]


def _send(plugin: Any, part: str, form: NotifyFormat) -> bool:
    """`notify` would convert the part again, and a passed-through one has its escaped mentions restored."""
    return bool(plugin.send(body=part, title="", body_format=form, body_passthrough=False))
