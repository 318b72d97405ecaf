"""An alias's `options` would lift a token limit or raise the bill."""

from runner.language.file import File
from runner.language.model_options import option_faults
from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.lint.context import Context, Problems


def check(file: File, context: Context) -> Problems:
    if isinstance(file, Settings):
        for name, alias in file.models.items():
            for at, message, hint in option_faults(alias.options):
                yield Problem(("models", name, "options", *at), message, hint)
