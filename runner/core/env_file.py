"""Reads a `.env`. No message quotes a line, since any may hold a secret."""

import io
import os
import re
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from runner.core.errors import Refused
from runner.core.files import read_prose

_NAME = re.compile(r"[\w.-]+")
# Docker's files pass a variable on by naming it alone. Anything else that stands alone is a value with no name.
_NAME_ALONE = re.compile(r"[A-Z_][A-Z0-9_]*")
_IN_CURLY_QUOTES = re.compile(r"[^=]*=\s*[“”‘’„]")
# Without quotes, ` #` starts a comment, which would cut a URL's password short.
_CUT_PASSWORD = re.compile(
    r"[^=]*=\s*[a-z]+://(?:"
    r"[^#]*[?&;]pass(?:word)?=[^&#]*[ \t]#(?:\S|.*&\w+=)"  # in an option
    r"|[^/@#:]*:(?![0-9]+\s)[^/@#]*[ \t]#.*@)"  # before the host
)


def read_env_file(path: Path) -> dict[str, str]:
    """A bad line is refused, not skipped: without it a run might use another database, or send a key elsewhere."""
    try:
        text = read_prose(path)
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from error
    if "\0" in text:
        raise Refused(f"{path} is not plain text.", "Save it as UTF-8.")
    values = {}
    for binding in parse_stream(io.StringIO(text)):
        if fault := _fault(binding):
            written, line = binding.original
            line += written[: len(written) - len(written.lstrip())].count("\n")  # it starts at the blank lines above
            raise Refused(f"{path}:{line}: {fault[0]}", fault[1])
        if binding.key and binding.value is not None:
            values[_as_in_environment(binding.key)] = _as_in_environment(binding.value)
    return values


def _fault(binding: Binding) -> tuple[str, str] | None:
    name = _NAME_ALONE if binding.value is None else _NAME
    if binding.error or (binding.key and not name.fullmatch(binding.key)):
        return "This line is not NAME=value.", "Write it that way, and close every quote. A comment starts with #."
    if binding.key and _IN_CURLY_QUOTES.match(binding.original.string):
        return f"The value of {binding.key} is in curly quotes.", "Use straight ones, or none."
    if binding.key and _CUT_PASSWORD.match(binding.original.string):
        return (
            f"A # in the password of {binding.key} would start a comment.",
            "Put the value in single quotes. If it is a comment, move it to a line of its own.",
        )
    return None


def _as_in_environment(text: str) -> str:
    """Whatever the locale."""
    return os.fsdecode(text.encode())
