"""A password in a URL reaches the service whole, or the URL is refused. Apprise cuts one at punctuation in silence."""

import re
from typing import Any
from urllib.parse import quote, unquote

from runner.kinds.target import Undelivered
from runner.security.secrets import REFERENCE, expand

_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_OPTION = re.compile(r"[?&;]pass(?:word)?=([^&;]*)(?:[&;]([^&;]*))?", re.IGNORECASE)
_PARTS = re.compile(r"[^:]*://(?:(?P<userinfo>[^/?]*)@)?(?P<host>[^/?]*)(?P<path>[^?]*)\??(?P<query>.*)", re.DOTALL)
_AS_A_VARIABLE = re.compile(
    rf"(://[^/?@]*:(?={REFERENCE.pattern}@)|[?&;]pass(?:word)?=(?={REFERENCE.pattern}(?:[&;]|$)))([^}}]*}})"
)
_OF_ANY_URL = ("user", "pass", "password", "port", "name")


def fill_in(url: str) -> str:
    """Expands the variables. One that is the whole password has known ends, so it is encoded unless it already is."""

    def encoded(match: re.Match[str]) -> str:
        value = expand(match[4])
        return match[0] if _ESCAPE.search(value) else match[1] + quote(value, safe="", errors="surrogateescape")

    return expand(_AS_A_VARIABLE.sub(encoded, url.strip())).strip()


def check_mail_url(url: str) -> None:
    """Looks for a password whose end would be read as the host, a recipient or an option."""
    parts = _PARTS.fullmatch(url)
    if not parts or not url.lower().startswith(("mailto:", "mailtos:")):
        return
    userinfo, host, path, query = parts.groupdict("").values()
    needs_domain = "smtp=" in query or "from=" not in query  # then a host with no dot is the s of me:p@s/s@host
    if (
        re.search(r"[@#\[\]]", userinfo)
        or ("@" in path + query and not re.fullmatch(r"(\[.*\]|[^:]*)(:[0-9]+)?", host))  # me:pa/ss@host
        or re.search(r"@[^/]*:[0-9]+/?$", path)  # me:p@s/s@host:25
        or (":" in userinfo and "@" in path and needs_domain and re.fullmatch(r"(?!localhost$)[^.:]+", host))
        or (re.match(r"[^=&]*@|[^&]*@[^&?]*\?", query) and not _OPTION.search(url))  # me:12?x@host
    ):
        raise _unclear()


def keep_whole(plugin: Any, url: str, *, smtp: bool) -> None:
    """Compares the password that Apprise read with the one that was written."""
    written = _written(plugin, url)
    if not written:
        return
    password = unquote(written) if _ESCAPE.search(written) else written
    if not smtp:  # other plugins may keep something else in `password`
        if plugin.password and plugin.password != password and password.startswith(plugin.password):
            raise _unclear()
        return
    if password != written and ("%" in _ESCAPE.sub("", written) or "\ufffd" in password):
        raise _unclear()
    if not password.isascii():
        hint = "SMTP sign-in here takes only ASCII. Use an app password, or change this one."
        raise Undelivered("The mail password has a character outside ASCII.", hint, permanent=True)
    plugin.password = password  # Apprise ends it at a colon, and decodes `pass=` twice


def _written(plugin: Any, url: str) -> str:
    if option := _OPTION.search(url):
        if option[2] is not None and not _is_option(plugin, option[2]):
            raise _unclear()
        return option[1]
    parts = _PARTS.fullmatch(url)
    return (parts["userinfo"] or "").partition(":")[2] if parts else ""


def _is_option(plugin: Any, text: str) -> bool:
    name, equals, _ = text.partition("=")
    prefixes = tuple(group["prefix"] for group in plugin.template_kwargs.values())
    return bool(equals) and (name.lower() in (*plugin.template_args, *_OF_ANY_URL) or name.startswith(prefixes))


def _unclear() -> Undelivered:
    return Undelivered(
        "The URL's user name or password has punctuation that would be read as another part of the URL.",
        "Percent-encode it: ; as %3B, & as %26, @ as %40, : as %3A, / as %2F, ? as %3F, # as %23, [ as %5B, ] as %5D "
        "and % as %25. If it has none, check the options around it, and give recipients with to=.",
        permanent=True,
    )
