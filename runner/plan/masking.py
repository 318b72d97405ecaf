"""Hides credentials. A plan is posted, mailed and logged, and outlives the commit that it describes.

It writes `[hidden]` for whatever lint would call a credential, and for a value after a name such as `password:`.
"""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from runner.language.document import Document
from runner.language.file import File
from runner.lint.context import Context
from runner.lint.rules import secret
from runner.security.secrets import redact

HIDDEN = "[hidden]"
_WORD = re.compile(r"""[^\s"'`<>,()\[\]]{12,}""")
_PRIVATE_KEY = re.compile(r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*PRIVATE KEY-*|\Z)")
# Lint knows a credential by its field. A broken file, a skill or code has no fields, so there the name must do.
_NAMED = (
    r"(?i)((?:authorization|cookie|credentials?|passw(?:or)?d|secret|token|(?:api|access|private)[_-]?key)"
    r"""["']?[ \t]*[:=][ \t]*(?:[>|]-?\n[ \t]+)?{})((?:bearer |basic |token )?+[^\s"'`,{{}}\[\]$][^\s"'`,{{}}]{{5,}})"""
)
_NAMED_IN_TEXT, _NAMED_IN_CODE = re.compile(_NAMED.format("[\"']?")), re.compile(_NAMED.format("[\"']"))
_NOTIFY = re.compile(r"""(notify["']?\s*:\s*["']?[\w+.-]{1,30}://)(?!\[)[^\s"',]+""")
_ADDRESS = re.compile(r"(?i)(?:(https?|postgres[\w+]*)://(?:\S*@)?([\w.-]+)(?![^/?#]*@)|([\w+.-]{1,30})://)")


class Mask:
    """Call it on any text from the files. The result has the same number of lines."""

    def __init__(self, files: Iterable[File], context: Context) -> None:
        self._context = context
        found = {word for file in files for text in self._written_out(file) for word in self._secret_parts(text)}
        forms = {form for word in found for form in (word, word.replace("'", "''"), json.dumps(word)[1:-1])}
        either = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
        self._known = re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_])") if forms else None

    def __call__(self, text: str, *, code: bool = False, broken: bool = False) -> str:
        """In `code` only a quoted value is hidden for its name, so that no statement is."""
        text = _PRIVATE_KEY.sub(lambda match: re.sub(".+", HIDDEN, match[0]), text)
        if self._known:
            text = self._known.sub(lambda match: _stand_in(match[0]), text)
        if tokens := self._tokens(text):
            text = _WORD.sub(lambda match: _stand_in(match[0]) if match[0] in tokens else match[0], text)
        text = (_NAMED_IN_CODE if code else _NAMED_IN_TEXT).sub(_named, text)
        if broken:
            text = _NOTIFY.sub(lambda match: match[0] if "${" in match[0] else match[1] + HIDDEN, text)
        return "\n".join(redact(text.split("\n")))

    def _written_out(self, file: File) -> Iterator[str]:
        for problem in secret.check(file, self._context):
            value: Any = file.data
            for key in problem.at:
                value = value if isinstance(value, str) else value[key]
            yield value

    def _secret_parts(self, text: str) -> set[str]:
        """A prompt with a token in it loses only the token."""
        if len(text.split()) > 1 and (tokens := self._tokens(text)):
            return tokens
        lines = {line.strip() for line in text.split("\n")} - {""}
        return set() if _PRIVATE_KEY.search(text) else lines | {text.split()[-1]}

    def _tokens(self, text: str) -> set[str]:
        """The words that lint would call a credential if they were a file's inputs."""
        words = {word: re.sub(r"^[^:]*=(?=\w+:)", "", word) for word in _WORD.findall(text)}  # URL=postgresql://...
        posed = File(document=Document(Path(), text, {"inputs": words}))
        return {str(problem.at[-1]) for problem in secret.check(posed, self._context)}


def _named(match: re.Match[str]) -> str:
    return match[0] if match[2].endswith("$") else match[1] + HIDDEN


def _stand_in(credential: str) -> str:
    """A reviewer still needs to know where a URL leads."""
    if not (url := _ADDRESS.match(credential)):
        return HIDDEN
    return f"{url[1]}://{url[2]}/{HIDDEN}" if url[1] else f"{url[3]}://{HIDDEN}"
