"""A plugin is not installed, or cannot be loaded."""

from runner.language.file import File
from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.lint.context import Context, Problems


def check(file: File, context: Context) -> Problems:
    for place, name in enumerate(file.plugins if isinstance(file, Settings) else ()):
        if fault := context.repo.registry.faults.get(name):
            yield Problem(("plugins", place), fault.message, fault.hint)
