"""`${NAME}` references, and keeping their values out of everything that is written down.

A `${NAME}` in a key, a URL, a header, a connection string or an MCP command is read when it is needed, from the
environment or else from `.env` at the repo's root. It is not read in a schedule's `inputs`, so write a private feed's
address in the workflow.

Logs, errors, records and tool results show `${NAME}` in place of the value. They do the same for any variable whose
name ends in `API_KEY`, `ACCESS_KEY`, `TOKEN`, `SECRET` or `PASSWORD`. An error that quotes another program loses the
value wherever it stands. Answers and items lose only what is really secret:

| The value is | It is replaced |
|---|---|
| A key, a token, or a URL with a password or a query | Everywhere, and so is a password or key inside that URL. |
| One ordinary word or number | Only where it stands as a password, as in `user:postgres@host`. |
| A URL with only a path | Where it stands whole, but not at the start of a longer link. |
| A host name, or a random-looking part of a URL | Only outside links, so that links still work. |

Ids and the names of nodes and schedules are never replaced. A run that resumes gets the real values back in its inputs
and steps.

These are missed:

- A value of under eight characters, because replacing it would spoil ordinary words.
- A secret that only another schedule refers to, unless its name ends as above.
- A secret that code or a server has encoded in any way other than for a URL or JSON.
- Prompts and replies that LangChain sends to LangSmith, if you set its own tracing variables.
"""

import json
import re
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

from runner.content.values import map_strings
from runner.core.environment import environment, use_env_file, variable
from runner.core.errors import RunError
from runner.security.secret_forms import Place, forms_of

T = TypeVar("T")
REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_CREDENTIAL_NAME = re.compile(r"(API_?KEY|ACCESS_KEY|TOKEN|SECRET|PASSWORD|OTLP_\w*HEADERS)$")
# Hiding shorter values would mangle ordinary words, such as the placeholder key "ollama".
_SHORTEST_HIDDEN = 8
_BEFORE_A_PASSWORD = re.compile(r"(?:(?:pass|password|pwd|token|secret|api.?key)[\"']? ?[=:] ?[\"']?|bearer )$", re.I)
_IN_A_LINK = re.compile(r"https?://[^\s<>\"]*$")
_ADDRESS_GOES_ON = re.compile(r"/?[\w%~-]|\.\w")
_LOOK_BACK = 2000


class Secret(NamedTuple):
    place: Place
    name: str
    form: int
    """Its number in `forms_of`."""


_lock = threading.Lock()
_hidden: dict[str, Secret] = {}


def load_environment(root: Path) -> None:
    """Use this repo's `.env` from here on, and hide every variable that is named like a credential."""
    use_env_file(root / ".env")
    for name, value in environment().items():
        if _CREDENTIAL_NAME.search(name):
            hide(name, value)


def lookup(name: str) -> str:
    value = variable(name).strip()
    if not value:
        raise RunError("secret", f"{name} is not set.", "Set it in the environment, or in .env at the repo's root.")
    hide(name, value)
    return value


def expand(text: str) -> str:
    """Fills in each `${NAME}`. Use it only on text from the repo's files, and never on a run's data."""
    return REFERENCE.sub(lambda match: lookup(match[1]), text)


def hide(name: str, value: str) -> None:
    """From now on `redact` writes `${name}` for the value, and for the secret parts of a URL."""
    global _hidden
    with _lock:
        hidden = dict(_hidden)
        for number, (form, place) in enumerate(forms_of(name, value)):
            if len(form) >= _SHORTEST_HIDDEN and (form not in hidden or hidden[form].place < place):
                hidden[form] = Secret(place, name, number)
        _hidden = dict(sorted(hidden.items(), key=lambda pair: -len(pair[0])))


def hide_referenced(texts: Iterable[str]) -> None:
    """Hides the value of each `${NAME}` in them as `lookup` would, though nothing has looked it up."""
    for name in {name for text in texts for name in REFERENCE.findall(text)}:
        hide(name, variable(name).strip())


def may_hold_a_secret(json_text: str) -> bool:
    """Much quicker than `redact`, which walks the value. For JSON that was written with `ensure_ascii=False`."""
    return any(json.encoder.encode_basestring(secret)[1:-1] in json_text for secret in _hidden)


def _reference(secret: Secret) -> str:
    return f"${{{secret.name}}}"


def redact(value: T, spell: Callable[[Secret], str] = _reference) -> T:
    """A copy of any JSON-like value with the secrets replaced. Ordinary words and links stay as they are."""
    return map_strings(value, lambda text: _replace(text, _is_secret_here, spell)) if _hidden else value


def redact_error(text: str) -> str:
    """For what another program said, which may repeat any part of what it was sent."""
    return _replace(text, lambda match, place: True, _reference)


def settled_length(text: str) -> int:
    """How much of a text that is still growing can be redacted by itself, with no secret cut in two."""
    forms, end = list(_hidden), len(text)
    for start in reversed(range(len(text))):
        if forms and start < end - len(forms[0]):  # the longest is first
            break
        if any(start + len(form) > end and form.startswith(text[start : start + len(form)]) for form in forms):
            end = start
    return end


def _replace(text: str, applies: Callable[[re.Match[str], Place], bool], spell: Callable[[Secret], str]) -> str:
    hidden = _hidden
    if not (present := [form for form in hidden if form in text]):
        return text
    pattern, pieces, copied, start = re.compile("|".join(map(re.escape, present))), [], 0, 0
    while match := pattern.search(text, start):
        start = match.start() + 1  # a form that may stay can hold one that may not
        if applies(match, hidden[match[0]].place):
            pieces += [text[copied : match.start()], spell(hidden[match[0]])]
            copied = start = match.end()
    return "".join([*pieces, text[copied:]])


def _is_secret_here(match: re.Match[str], place: Place) -> bool:
    before = match.string[max(0, match.start() - _LOOK_BACK) : match.start()]
    after = match.string[match.end() : match.end() + 2]
    if place == Place.AS_A_PASSWORD:
        in_a_url = before.endswith(":") and after.startswith("@")
        return in_a_url or bool(_BEFORE_A_PASSWORD.search(before[-20:]) and not after[:1].isalnum())
    if place == Place.OUTSIDE_LINKS:
        return not _IN_A_LINK.search(before)
    if place == Place.WHOLE_URL:
        return not _ADDRESS_GOES_ON.match(after)
    return place == Place.ANYWHERE
