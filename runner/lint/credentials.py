"""What a credential looks like. The `secret` rule reports one, and no finding of any rule shows it."""

import functools
import os
import re
from collections.abc import Iterator

from runner.language.document import Document

SENSITIVE_NAME = (
    r"(?i)auth(?!or\b|ors)|cookie|credential|pass(word|wd)?$|secret|token$|(^|api|access|[_-])key$|^sig(nature)?$"
)
KNOWN_TOKEN = re.compile(
    r"(?=[sgxAthdac-])(?:"  # the first letters of all that follow: most of a file is passed over at once
    r"\b(sk-[A-Za-z0-9_-]{24,}|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|xox[abprs]-[\w-]{20,}|AKIA[0-9A-Z]{16}\b"
    r"|AIza[\w-]{35}|tvly-[\w-]{20,})|hooks\.slack\.com/(services|workflows|triggers)/\w+/\w+/\w+"
    r"|calendar/ical/[^/\s]+/private-\w{16,}|calendar/[\w@.-]+/\w{20,}/(reach)?calendar\.ics"
    r"|caldav\.icloud\.com/published/\d/[\w-]{20,}"
    r"|discord(app)?\.com/api/webhooks/\d+/[\w-]+|api\.telegram\.org/bot\d+:[\w-]+|-----BEGIN [A-Z ]*PRIVATE KEY)"
)
PLAIN_NOTIFY = r"(?i)(mailto|json|xml|form|http|ntfy|mqtt|matrix|r?syslog|dbus|gnome|macosx|window)s?://"
"""Apprise URLs that are only an address. In all others the token is the address."""

# These read the text and not the data, since the file may not parse, and they would rather hide too much.
_URL = r"""(?<![\w+.-])([\w+.-]+://)([^\s"']+)"""
_PACKAGE_URL = r"(?i)(file|(git|hg|svn|bzr)(\+\w+)?)://"  # an install command must show these
_USER = r"[^/?#@:]*:([^/?#]+)@|([^/?#@:.]{20,})@"
_PAIR = r"""(?<![\w-])([\w-]+)(?:=([^&#\s"']+)|["']?:)"""
_VALUE = r"""[ \t]*(?:[>|][+-]?\n\s*)?(?:&[\w-]+ +)?(?:"([^"\n]*)|'([^'\n]*)|([^\s\[{][^\n]*))"""
_MISSPELT_NAME = r"(?i)api.?k|passw|secr"
_SHORTEST = 4
LONGEST_SHOWN = 1000


def masked(text: str, document: Document) -> str:
    """With stars in place of each credential of the document, also where the text cuts one short."""
    for secret in _secrets(document.text):
        start = -1
        while (start := text.find(secret[:_SHORTEST], start + 1)) >= 0:
            end = start + len(os.path.commonprefix([secret, text[start : start + len(secret)]]))  # noqa: RUF071
            if end - start >= min(len(secret), 3 * _SHORTEST) or text[end : end + 1] in ("…", ""):
                text = text[:start] + "*" * (end - start) + text[end:]
    return text


@functools.lru_cache(8)
def _secrets(text: str) -> list[str]:
    found = {secret for secret in _suspects(text) if len(secret) >= _SHORTEST and not secret.startswith("****")}
    return sorted(
        (one for one in found if not re.search(r"^(\w+ )?(\$\{|\{\{)", one)), key=lambda one: (-len(one), one)
    )


def _suspects(text: str) -> Iterator[str]:
    yield from (token[0] for token in KNOWN_TOKEN.finditer(text))
    for key in re.findall(r"PRIVATE KEY-----((?:\\n|[\sA-Za-z0-9+/=])+)", text):
        yield from re.split(r"\\n|\s", key)
    for scheme, rest in re.findall(_URL, text):
        if not re.match(PLAIN_NOTIFY, scheme) and not re.match(_PACKAGE_URL, scheme):
            yield rest.rstrip(",]}")
        if user := re.match(_USER, rest):
            yield user[1] or user[2]
    for pair in re.finditer(_PAIR, text):
        if pair[1].startswith("max") or not (re.search(SENSITIVE_NAME, pair[1]) or re.search(_MISSPELT_NAME, pair[1])):
            continue
        if pair[2]:
            yield pair[2]
        elif value := re.compile(_VALUE).match(text, pair.end(), pair.end() + LONGEST_SHOWN):
            yield value[1] or value[2] or re.split(r", |\}|\]| #", value[3] or "")[0].strip()
