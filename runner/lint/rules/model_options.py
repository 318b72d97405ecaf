"""An alias's `options` would lift a token limit or raise the bill."""

from runner.language.model_options import option_faults
from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.lint.context import Context, Problems

APPLIES_TO = Settings


def check(settings: Settings, context: Context) -> Problems:
    for name, alias in settings.models.items():
        for at, message, hint in option_faults(alias.options):
            yield Problem(("models", name, "options", *at), message, hint, on_key=True)
