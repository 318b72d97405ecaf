"""A regular expression does not compile."""

import re
import warnings

from runner.language.file import File
from runner.language.validation import Problem
from runner.lint.context import Context, Problems


def check(file: File, context: Context) -> Problems:
    for at, pattern in file.marked["pattern"]:
        try:
            with warnings.catch_warnings(action="ignore"):
                re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            hint = "To match ( [ * + or ? itself, put a backslash before it, and the pattern in single quotes."
            yield Problem(at, f"The regular expression does not compile: {error}.", hint)
