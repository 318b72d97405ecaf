"""A key, a password or a token is written in a file, in place of `${NAME}`.

Lint does not print the line. In the findings of other rules, it replaces whatever looks like a credential with stars.

A calendar's private address is a credential too. Lint knows those of Google, Outlook and iCloud.
"""

import functools
import re

from runner.content.values import strings_in
from runner.kinds.fields import KeyPath, is_template
from runner.language.file import File
from runner.language.validation import Problem
from runner.lint.context import Context, Problems
from runner.lint.credentials import KNOWN_TOKEN, PLAIN_NOTIFY, SENSITIVE_NAME
from runner.security.secrets import REFERENCE

_FILLED_IN = re.compile(rf"{REFERENCE.pattern}|\{{\{{.*?\}}\}}")
_PLACEHOLDERS = {"none", "empty", "not-needed", "ollama", "lm-studio"}  # what servers with no key are sent


def check(file: File, context: Context) -> Problems:
    found = {at for at, text in file.marked["credential"] if _is_written_out(at, text)}
    found |= {at for at, url in file.marked["url"] if _holds_credential(url) or (at[-1] == "notify" and _is_token(url))}
    found |= {at for at, text in file.marked["credential"] if "options" in at and _holds_credential(text)}
    has_token, has_url = _worth_a_search(file.document.text)
    if has_token:
        found |= {at for at, text in strings_in(file.data) if KNOWN_TOKEN.search(text)}
    if "inputs" in file.data and has_url:
        found |= {at for at, text in strings_in(file.data["inputs"], ("inputs",)) if _holds_credential(text)}
    for at, requirement in strings_in(file.data.get("dependencies", []), ("dependencies",)):
        if _holds_credential(requirement.partition("@")[2].strip()):
            found.add(at)
    for at in sorted(found, key=str):
        instead = "Write ${NAME} and set NAME in the environment or in .env."
        if at[0] == "dependencies":
            instead = "Give it to the installer through git or a .netrc file."
        hint = f"{instead} If this was ever pushed, replace the credential."
        yield Problem(at, "This holds a credential, which everyone who can read the repo would have.", hint)


@functools.lru_cache(8)
def _worth_a_search(text: str) -> tuple[bool, bool]:
    """All the entries of a `for_each` have the same text."""
    return bool(KNOWN_TOKEN.search(text)), "://" in text


def _is_written_out(at: KeyPath, text: str) -> bool:
    """A header or a variable counts only if its name says that it is one."""
    sensitive = re.search(SENSITIVE_NAME, str(at[-1])) and at[-1] != "prompt_cache_key"
    return bool(sensitive and text.strip() and not _FILLED_IN.search(text) and text.lower() not in _PLACEHOLDERS)


def _holds_credential(url: str) -> bool:
    spelled = _FILLED_IN.sub("\0", url)
    if re.match(r"[\w+.-]+://([^/?#@:]*:[^/?#@\0]+|[^/?#@:\0.]{20,})@", spelled):
        return True
    pairs = re.findall(r"[?&]([\w-]+)=([^&#]+)", spelled)
    return any(re.search(SENSITIVE_NAME, name) and "\0" not in value and len(value) > 3 for name, value in pairs)


def _is_token(url: str) -> bool:
    return "://" in url and not re.match(PLAIN_NOTIFY, url) and not REFERENCE.search(url) and not is_template(url)
