"""Keeps credentials out of a test or an eval case, also those that came in a run's data and that no variable names."""

import re
from typing import TypeVar

from runner.content.values import map_strings
from runner.language.mounts import family
from runner.language.repo import Repo
from runner.lint.credentials import KNOWN_TOKEN, SENSITIVE_NAME
from runner.security.secrets import hide_referenced, redact

T = TypeVar("T")
_GONE = "REDACTED"
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY.*?(-----END [A-Z ]*PRIVATE KEY-----|\Z)", re.DOTALL)
_URL = re.compile(r"""(?<=\w)://[^\s<>"')\]]+""")
_PASSWORD = re.compile(r"^(://[^/?#@:]*:)(?!\$\{)[^/?#@]+@")
_PARAMETER = re.compile(r"([?&]([\w-]+)=)(?!\$\{)[\w%.~+/=-]{3,}[\w=]")


def hide_references(repo: Repo, workflow: str) -> None:
    """The ledger lacks the run's own. A feed, a reply or a reader's note may hold one of another schedule."""
    documents = [repo.settings.document, *(member.document for member in family(repo, repo.workflow(workflow)))]
    documents += [repo.document(paths[0]) for paths in repo.schedule_files.values()]
    hide_referenced(document.text for document in documents)


def scrubbed(value: T) -> T:
    """Equal texts stay equal, so what a test is given still leads to what it expects."""
    return map_strings(redact(value), _text)


def _text(text: str) -> str:
    return _URL.sub(_address, KNOWN_TOKEN.sub(_GONE, _PRIVATE_KEY.sub(_GONE, text)))


def _address(url: re.Match[str]) -> str:
    def parameter(pair: re.Match[str]) -> str:
        return pair[1] + _GONE if re.search(SENSITIVE_NAME, pair[2]) else pair[0]

    return _PARAMETER.sub(parameter, _PASSWORD.sub(rf"\1{_GONE}@", url[0]))
