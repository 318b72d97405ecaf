"""Sandboxed Jinja. Only text from a repo's files is ever a template; a run's data is only ever a variable.

Prompts, messages, titles and conditions are [Jinja](https://jinja.palletsprojects.com/en/stable/templates/) templates,
which run in a sandbox. Only text in the repo's files is ever a template. Text from a feed or a model is never treated
as one.

- A name that is not defined is an error.
- A field that is exactly one `{{ }}` keeps the type of its result, such as a number or a list.
- A key wins over a method, so `value.items` means the key `items`.
- An expression, such as a case of a `switch`, needs no braces.
- A template cannot include or import another. Put shared text in a skill file.
"""

import functools
import re
from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import StrictUndefined, TemplateError, Undefined, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from runner.content import markdown
from runner.content.values import Value, as_text, dollars, shorten
from runner.core.errors import RunError
from runner.security import secrets

_ONE_EXPRESSION = re.compile(r"\s*\{\{-?((?:(?!\}\}\s*[^\s}]|\{\{|\{%).)*?)-?\}\}\s*", re.DOTALL)
_PRINTER = "<printer>"  # not a name that a template can spell


class NotRun(str):
    """The output of a node that did not run: empty, and so is every part of it."""


class _NotRunMethod(NotRun):
    """`nodes.story.title` is a part and `nodes.story.strip()` a call, and only its use tells which."""

    method: Callable[..., Any]

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self.method(*args, **options)


class _Environment(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, Mapping) and attribute in obj:
            return obj[attribute]  # keys win over methods, as in `value.items`
        if isinstance(obj, NotRun) and not attribute.startswith("_"):
            part = _NotRunMethod()
            part.method = super().getattr("", attribute) if hasattr("", attribute) else lambda *_, **__: NotRun()
            return part
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        return obj if isinstance(obj, NotRun) else super().getitem(obj, argument)


def _plain(value: Any) -> Value:
    """JSON data from what an expression gave. Filters such as `map` give generators."""
    if isinstance(value, Undefined):
        return str(value)  # raises for an unknown name; is empty for an `if` with no `else`
    if isinstance(value, str):
        return str(value)
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(inner) for key, inner in value.items()}
    if callable(value):
        raise TemplateError(f"there is no key {getattr(value, '__name__', value)!r}, only a method of that name")
    return [_plain(inner) for inner in value]


@pass_context
def _print(context: Context, value: Any) -> str:
    printer: Callable[[Value], str] = context.get(_PRINTER, as_text)
    return printer(_plain(value))


def _escaped(value: Any) -> str:
    """`text | plain` gives one line of Markdown that shows exactly this text.

    Use it on a model's words, so that the model cannot add a heading or hide a link.
    """
    data = _plain(value)
    return "" if data is None else markdown.escape(as_text(data))


def _link(value: Any, *url: Any) -> str:
    """`item | link` gives the item's title as a link, and `title | link(url)` does the same for any text.

    The title is escaped. It is only linked if the URL starts with `http` or `https`.
    """
    data = _plain(value)
    if not url and isinstance(data, dict) and "title" in data:
        data, url = data["title"], (data.get("url"),)
    if isinstance(data, dict | list) or len(url) > 1 or not (url or isinstance(value, NotRun)):
        raise TemplateError("write `item | link` or `title | link(url)`")
    address = _plain(url[0]) if url else None
    return markdown.link("" if data is None else as_text(data), address if isinstance(address, str) else None)


def _dollars(value: Any) -> str:
    """`amount | dollars` writes a number as `$0.0035` or `$12.50`, and null as `unknown`."""
    amount = _plain(value)
    if amount is not None and (isinstance(amount, bool) or not isinstance(amount, int | float)):
        raise TemplateError(f"`dollars` needs a number or null, and got {shorten(repr(amount), 40)}")
    return f"-{dollars(-amount)}" if amount and amount < 0 else dollars(amount)


ENVIRONMENT = _Environment(
    undefined=StrictUndefined, finalize=_print, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
)
ENVIRONMENT.filters.update(link=_link, plain=_escaped, dollars=_dollars)
_template = functools.lru_cache(4096)(ENVIRONMENT.from_string)
_expression = functools.lru_cache(4096)(ENVIRONMENT.compile_expression)


def _guarded(source: str, work: Callable[[], Value]) -> Value:
    try:
        return work()
    except RunError:
        raise
    except Exception as error:  # a filter or an operator can raise anything
        raise RunError("template", f"The template {shorten(source, 60)!r} failed: {error}.") from error


def render_text(source: str, variables: Mapping[str, Any], printer: Callable[[Value], str] = as_text) -> str:
    if "{" not in source:
        return source
    return str(_guarded(source, lambda: _template(source).render({**variables, _PRINTER: printer})))


def evaluate(expression: str, variables: Mapping[str, Any]) -> Value:
    """An expression, bare or inside one pair of braces."""
    bare = unwrap(expression) or expression
    return _guarded(expression, lambda: _plain(_expression(bare, undefined_to_none=False)(**variables)))


def unwrap(source: str) -> str | None:
    """The expression, if the template is exactly one."""
    match = _ONE_EXPRESSION.fullmatch(source)
    return match[1] if match else None


def render(source: Value, variables: Mapping[str, Any]) -> Value:
    """Render every string in a value. One that is exactly one `{{ }}` keeps its type."""
    if isinstance(source, str):
        return evaluate(source, variables) if unwrap(source) else render_text(source, variables)
    if isinstance(source, dict):
        return {key: render(inner, variables) for key, inner in source.items()}
    if isinstance(source, list | tuple):
        return [render(inner, variables) for inner in source]
    return source


def render_with_secrets(
    source: str, variables: Mapping[str, Any], lookup: Callable[[str], str] = secrets.lookup
) -> str:
    """Fill in `${NAME}` too, in one pass, so that neither data nor a secret is ever read as a reference."""
    found = {name: lookup(name) for name in secrets.REFERENCE.findall(source)}
    return render_text(secrets.REFERENCE.sub(r"{{ _secrets['\1'] }}", source), {**variables, "_secrets": found})
