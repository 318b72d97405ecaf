"""The kinds that a repo may use: the built-in ones, and those of the plugins that its settings name."""

import functools
import importlib
import threading
from collections.abc import Iterable
from typing import Any

from runner.core.errors import Refused
from runner.kinds.builtin import BUILTIN

Kinds = dict[str, Any]

_lock = threading.RLock()
_plugins: dict[str, dict[str, Kinds]] = {}
"""Each plugin that this process has loaded, with its kinds by group."""
_versions: dict[str, str] = {}


class Registry:
    """A plugin that cannot be loaded gives no kinds, and the `plugin` rule reports why."""

    def __init__(self, plugins: Iterable[str] = ()) -> None:
        self.faults: dict[str, Refused] = {}
        loaded = []
        for name in plugins:
            try:
                loaded.append(_load_plugin(name))
            except Refused as error:
                self.faults[name] = error
        self.plugins = tuple(dict.fromkeys(loaded))

    def kinds(self, group: str) -> Kinds:
        return _kinds(group, self.plugins)


def loaded() -> Registry:
    """With every plugin that any repo has turned on. It serves data that its own repo's registry has already passed."""
    registry = Registry()
    registry.plugins = tuple(_plugins)
    return registry


def imported_versions() -> dict[str, str]:
    """Of the plugins, as they were when this process loaded them."""
    with _lock:
        return {name: _versions[name] for name in _plugins}


@functools.cache
def _kinds(group: str, plugins: tuple[str, ...]) -> Kinds:
    if not plugins:
        return {name: _resolve(target) for name, target in BUILTIN[group].items()}
    return _kinds(group, plugins[:-1]) | _plugins[plugins[-1]][group]


def _resolve(target: str) -> Any:
    module, _, attribute = target.partition(":")
    return functools.reduce(getattr, filter(None, attribute.split(".")), importlib.import_module(module))


def _load_plugin(name: str) -> str:
    """Gives the package's name as it spells it."""
    from importlib import metadata

    try:
        package = metadata.distribution(name)
    except (metadata.PackageNotFoundError, ValueError):
        hint = "Install its package where Cronograph is installed. For the hook, add it to `additional_dependencies`."
        raise Refused(f"The plugin {name!r} is not installed.", hint) from None
    with _lock:
        if package.name not in _plugins:
            points = {group: package.entry_points.select(group=f"cronograph.{group}") for group in BUILTIN}
            if not any(points.values()):
                hint = "A plugin has entry points in a group such as `cronograph.nodes`."
                raise Refused(f"The package {name!r} is not a Cronograph plugin.", hint)
            importlib.invalidate_caches()  # it may have been installed a moment ago
            _versions[package.name] = package.version
            _plugins[package.name] = {
                group: {point.name: _checked(name, group, point.name, point.value) for point in points[group]}
                for group in BUILTIN
            }
    return package.name


def _checked(plugin: str, group: str, name: str, target: str) -> Any:
    from runner.kinds.conformance import fault_of

    try:
        kind = _resolve(target)
        fault = fault_of(kind, group, name, loaded().kinds(group))
    except Exception as error:  # noqa: BLE001 - importing a plugin's code can raise anything
        fault = f"cannot be imported: {type(error).__name__}: {error}"
    if fault:
        hint = "Upgrade or mend the plugin, or take it out of `plugins`."
        raise Refused(f"In the plugin {plugin!r}, {name!r} of cronograph.{group} {fault}.", hint)
    return kind
