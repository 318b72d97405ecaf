"""The `notify` target: any service that Apprise knows."""

import re
from typing import Any

import apprise
from apprise.plugins import url_to_dict
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.email import NotifyEmail

from runner.content.html import parse
from runner.content.text import controls_as_spaces
from runner.content.values import shorten
from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.kinds.target import SEND_SECONDS, Message, Undelivered
from runner.net.http import TIMEOUT_SECONDS
from runner.targets.notify import mail, passwords, services
from runner.targets.notify.failures import explain
from runner.targets.notify.spec import Notify
from runner.targets.notify.watch import Watch

_LONGEST_TITLE = 200
"""Limit: The title of a `notify` message is cut to one line of {} characters."""
_LONGEST_TEXT = 500_000
"""Limit: A `notify` message of more than {} characters is refused before any of it is sent."""
_LEFT_OUT = re.compile(r"invalid|dropp", re.IGNORECASE)


def check(target: Notify) -> None:
    _plugin(passwords.fill_in(target.notify))


def send(target: Notify, message: Message) -> str:
    """Parts are counted through all recipients: the first one's, then the second one's."""
    if len(message.text) > _LONGEST_TEXT:
        hint = "Send a shorter output, or use a file or a webhook."
        raise Undelivered(f"The message is longer than {_LONGEST_TEXT:,} characters.", hint, permanent=True)
    url = passwords.fill_in(target.notify)
    plugin, title = _plugin(url), shorten(controls_as_spaces(message.title), _LONGEST_TITLE)
    tokens = parse(message.text)
    if mail.is_mail(plugin):
        each = mail.steps(plugin, title, tokens, message.key)
    else:
        each = services.steps(plugin, title, tokens)
    refusal: Undelivered | None = None
    before = 0
    for steps in each:
        try:
            for count, step in enumerate(steps, before + 1):
                if count > message.parts_sent:
                    _take(step, str(plugin.service_name), url)
                    if not refusal:  # a count cannot say that an earlier part is missing
                        message.part_sent(count)
        except Undelivered as error:
            if not error.permanent:
                raise
            refusal = refusal or error  # one wrong address must not cost the others their message
        before += len(steps)
    if refusal:
        raise refusal
    return ""


def _plugin(url: str) -> Any:
    passwords.check_mail_url(url)
    asset = apprise.AppriseAsset(
        app_id="Cronograph",
        app_desc="Cronograph",
        image_url_mask="",
        image_url_logo="",
        http_redirects=False,  # most redirects drop the message and still end in a 200
    )
    watch = Watch()
    try:
        plugin = watch.call(lambda: _instantiate(url, asset))
    except (ValueError, TypeError, LookupError, AttributeError):  # a plugin's parser, whose error may quote the URL
        plugin = None
    hint = "See https://appriseit.com/services/ for each service's form. Percent-encode punctuation in a password."
    if plugin is None:
        raise Undelivered("The URL is not one that Apprise can use.", hint, permanent=True)
    passwords.keep_whole(plugin, url, smtp=type(plugin) is NotifyEmail)
    if any(map(_LEFT_OUT.search, watch.warnings)):  # Apprise would carry on without it
        raise Undelivered(f"The {plugin.service_name} URL has an invalid recipient or option.", hint, permanent=True)
    if "socket_read_timeout" not in vars(plugin):  # giving up after Apprise's 4 s would send slow messages twice
        plugin.socket_read_timeout = TIMEOUT_SECONDS
    return plugin


def _instantiate(url: str, asset: apprise.AppriseAsset) -> Any:
    plugin = apprise.Apprise.instantiate(url, asset=asset)
    if not isinstance(plugin, NotifyDiscord):
        return plugin
    # A format, which `thread=` implies too, asks for embeds, and for those Apprise pings every @ it finds.
    options = url_to_dict(url)  # type: ignore[no-untyped-call]
    options.pop("format", None)
    return apprise.Apprise.instantiate(options, asset=asset)


def _take(step: services.Step, service: str, url: str) -> None:
    watch = Watch(Deadline().within(SEND_SECONDS, f"Sending to {service}"))
    try:
        if watch.call(step):
            return
    except RunError as error:
        raise Undelivered(error.message) from None
    except OSError as error:
        watch.error = error
    except Exception as error:  # noqa: BLE001 - a plugin's own message may quote the URL
        raise Undelivered(f"Sending to {service} failed: Apprise raised {type(error).__name__}.") from None
    raise explain(watch, service, url)
