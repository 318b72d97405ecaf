"""A package under `plugins` is not installed, or cannot be loaded.

Lint checks nothing else until this is mended, because each use of the plugin's kinds would be reported too.
"""

from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.lint.context import Context, Problems

APPLIES_TO = Settings


def check(settings: Settings, context: Context) -> Problems:
    for place, name in enumerate(settings.plugins):
        if fault := context.repo.registry.faults.get(name):
            yield Problem(("plugins", place), fault.message, fault.hint)
