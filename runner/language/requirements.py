"""The form of an entry of `dependencies`. Whether it is installed is not a matter for lint."""

from collections.abc import Iterable, Iterator

from runner.language.validation import Problem

LONGEST = 1000
_EXAMPLE = "Write one package as in pyproject.toml, such as `tabulate>=0.9` or `name @ git+https://host/name@v1`."


def requirement_problems(requirements: Iterable[str]) -> Iterator[Problem]:
    for place, text in enumerate(requirements):
        if fault := _fault(text):
            yield Problem(("dependencies", place), *fault)


def is_requirement(text: str) -> bool:
    return _fault(text) is None


def _fault(text: str) -> tuple[str, str] | None:
    from packaging.requirements import InvalidRequirement, Requirement

    if len(text) > LONGEST:
        return f"This requirement has more than {LONGEST:,} characters.", _EXAMPLE
    if not text.isprintable():  # a URL may hold a line break, after which an installer would read options
        return "This requirement holds a line break or an invisible character.", _EXAMPLE
    if "${" in text:
        return "`${NAME}` is not filled in here.", "Give the installer its credentials through git or a .netrc file."
    try:
        if marker := Requirement(text).marker:
            marker.evaluate(context="requirement")
    except InvalidRequirement:
        return f"{text!r} is not a requirement.", _EXAMPLE
    except (KeyError, ValueError, RecursionError):
        return f"The marker of {text!r} cannot be worked out.", "Write one such as `; python_version < '3.13'`."
    return None
