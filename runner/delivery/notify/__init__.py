"""The `notify` target: any service that Apprise knows."""

import re
from typing import Any

import apprise
from apprise.plugins.email import NotifyEmail

from runner.base.deadline import Deadline
from runner.base.errors import RunError
from runner.base.html import parse
from runner.base.http import TIMEOUT_SECONDS
from runner.base.text import controls_as_spaces
from runner.base.values import shorten
from runner.delivery.letter import SEND_SECONDS, Letter, Undelivered
from runner.delivery.notify import mail, passwords, services
from runner.delivery.notify.failures import explain
from runner.delivery.notify.watch import Watch
from runner.kinds.targets import Notify

_LONGEST_TITLE = 200
_LONGEST_TEXT = 500_000
_LEFT_OUT = re.compile(r"invalid|dropp", re.IGNORECASE)


def check(target: Notify) -> None:
    _plugin(passwords.fill_in(target.notify))


def send(target: Notify, letter: Letter) -> str:
    """Parts are counted through all recipients: the first one's, then the second one's."""
    if len(letter.text) > _LONGEST_TEXT:
        message = f"The message is longer than {_LONGEST_TEXT:,} characters."
        raise Undelivered(message, "Send a shorter output, or use a file or a webhook.", permanent=True)
    url = passwords.fill_in(target.notify)
    plugin, title, tokens = _plugin(url), shorten(controls_as_spaces(letter.title), _LONGEST_TITLE), parse(letter.text)
    each = (
        mail.steps(plugin, title, tokens, letter.key) if mail.is_mail(plugin) else services.steps(plugin, title, tokens)
    )
    refusal: Undelivered | None = None
    before = 0
    for steps in each:
        try:
            for count, step in enumerate(steps, before + 1):
                if count > letter.parts_sent:
                    _take(step, str(plugin.service_name), url)
                    if not refusal:  # a count cannot say that an earlier part is missing
                        letter.part_sent(count)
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
        plugin = watch.call(lambda: apprise.Apprise.instantiate(url, asset=asset))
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
