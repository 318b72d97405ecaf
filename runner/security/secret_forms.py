"""The forms in which a variable's value could leak, and where each of them is really a secret."""

import enum
import json
import os
import re
from collections.abc import Iterator
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

_CREDENTIAL = re.compile(r"key|token|secret|pass|pwd|auth|sig|credential", re.IGNORECASE)
_WORD = re.compile(r"[A-Za-z][a-z]{0,12}|[0-9]{1,10}")
_HOST_OR_SLUG = re.compile(r"[a-z0-9._-]+(?::[0-9]+)?")
_RANDOM = re.compile(r"[0-9][A-Za-z]+[0-9]|[a-z][A-Z]+[a-z]+[A-Z]|[0-9]{10}|[A-Za-z]{20}|[A-Za-z][0-9]+[A-Za-z]")
_OTLP_HEADERS = re.compile(r"OTLP_\w*HEADERS$")
_SHORTEST_URL_PART = 16


class Place(enum.IntEnum):
    """Where a form is replaced. In an error that quotes another program, all of them are, everywhere."""

    ERRORS = 0
    AS_A_PASSWORD = 1
    """An ordinary word is a secret only where it stands as one, as in `user:word@host` or `password=word`."""
    OUTSIDE_LINKS = 2
    WHOLE_URL = 3
    """Not where it is the start of a longer address, as a blog's is of its posts."""
    ANYWHERE = 4


def forms_of(name: str, value: str) -> list[tuple[str, Place]]:
    """Always in the same order, since stored state refers to them by number."""
    value = value.strip()
    try:
        url = urlsplit(value)
    except ValueError:
        url = urlsplit("")
    if url.netloc:
        has_key = url.query or "@" in url.netloc or url.scheme not in ("http", "https")
        place = Place.ANYWHERE if has_key else Place.WHOLE_URL if url.path.strip("/") else Place.ERRORS
    elif _HOST_OR_SLUG.fullmatch(value) and not (_CREDENTIAL.search(name) or _RANDOM.search(value)):
        place = Place.ERRORS if _WORD.fullmatch(value) else Place.OUTSIDE_LINKS
    else:
        place = _of_a_password(value)
    spellings = (value, quote(os.fsencode(value), safe=""), json.dumps(value)[1:-1])
    parts = _header_values(value) if _OTLP_HEADERS.search(name) else _parts(url) if url.netloc else ()
    return [*((form, place) for form in spellings), *parts]


def _header_values(headers: str) -> Iterator[tuple[str, Place]]:
    """Of `name=value,name=value`, with and without a word such as `Bearer` in front."""
    for name, _, value in (pair.partition("=") for pair in headers.split(",")):
        for form in dict.fromkeys((value, unquote(value), unquote(value).strip().rpartition(" ")[2])):
            yield from forms_of("token" if _CREDENTIAL.search(name) else "", form)


def _of_a_password(value: str) -> Place:
    return Place.AS_A_PASSWORD if _WORD.fullmatch(value) else Place.ANYWHERE


def _parts(url: SplitResult) -> Iterator[tuple[str, Place]]:
    password = url.password or ""
    yield from ((form, _of_a_password(form)) for form in (password, unquote(password)))
    named = [("token", url.username or ""), *parse_qsl(url.query), *(("", part) for part in url.path.split("/"))]
    for name, part in named:
        is_long = len(part) >= _SHORTEST_URL_PART and "." not in part
        if _CREDENTIAL.search(name) and (is_long or part != url.username):
            yield part, _of_a_password(part)
        elif is_long:
            yield part, Place.OUTSIDE_LINKS if _RANDOM.search(part) else Place.ERRORS
