"""A model's alias or provider is not defined, or an alias's fallbacks lead in a circle."""

from runner.core.errors import Refused
from runner.language.file import File
from runner.language.graph import reach
from runner.language.settings import Alias, BadFallbacks, Settings
from runner.language.validation import Problem
from runner.lint.context import Context, Problems


def check(file: File, context: Context) -> Problems:
    if not (settings := context.settings):
        return
    for at, name in file.marked["model"]:
        if name in settings.models and (
            file is not settings or "fallback" in at[2:] or not _leads_back(settings.models, str(at[1]))
        ):
            continue  # a broken alias is reported where it is defined
        try:
            settings.model(name)
        except Refused as error:
            yield Problem(at, error.message, error.hint)
    if file is settings:
        yield from _bad_fallbacks(settings)


def _bad_fallbacks(settings: Settings) -> Problems:
    reported: set[str] = set()
    for name, alias in settings.models.items():
        try:
            settings.ladder(name)
        except BadFallbacks as error:
            if alias.fallback and reported.isdisjoint(error.aliases):
                reported.update(error.aliases)
                yield Problem(("models", name, "fallback"), error.message, error.hint)
        except Refused:
            continue  # a name that is not defined is reported where it is written


def _leads_back(aliases: dict[str, Alias], start: str) -> bool:
    return start in reach([aliases[start].model], lambda name: [aliases[name].model] if name in aliases else [])
