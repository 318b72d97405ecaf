"""Whether this environment meets a requirement, going by what installers have written down. Nothing is imported."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion


@dataclass(frozen=True)
class Standing:
    requirement: str
    met: bool
    message: str
    installable: bool = True
    """Whether an install is what it takes, if it is not met."""


def standing_of(text: str, imported: Mapping[str, str], *, any_version: bool = False) -> Standing:
    """`imported` has the versions that this process is known to run, which no install can change."""
    requirement = Requirement(text)
    if requirement.marker and not requirement.marker.evaluate(context="requirement"):
        return Standing(text, True, "Its marker leaves this machine out.")
    if (package := _installed(requirement.name)) is None:
        return Standing(text, False, "It is not installed.")
    found = f"Version {package.version} is installed"
    if not any_version:
        if not _fits(package.version, requirement):
            return Standing(text, False, f"{found}, which does not fit.")
        running = {canonicalize_name(name): version for name, version in imported.items()}
        if not _fits(old := running.get(canonicalize_name(requirement.name), package.version), requirement):
            return Standing(text, False, f"{found}, but this process has imported {old}. Restart it.", False)
    if fault := _fault_of_extras(requirement, package, set(), any_version):
        return Standing(text, False, f"{found}, but {fault}.")
    return Standing(text, True, f"{found}. Where it came from is not checked." if requirement.url else f"{found}.")


def _installed(name: str) -> metadata.Distribution | None:
    """An install that is under way, or was cut short, leaves a folder with no version in it."""
    return next((one for one in metadata.distributions(name=name) if one.read_text("METADATA") or _egg(one)), None)


def _egg(package: metadata.Distribution) -> str | None:
    return package.read_text("PKG-INFO") or package.read_text("")


def _fits(version: str, requirement: Requirement) -> bool:
    """A pre-release counts once it is installed, as it does for pip."""
    try:
        return not requirement.specifier or requirement.specifier.contains(version, prereleases=True)
    except InvalidVersion:
        return False


def _fault_of_extras(
    requirement: Requirement, package: metadata.Distribution, seen: set[tuple[str, str]], any_version: bool
) -> str | None:
    offered = {canonicalize_name(extra) for extra in package.metadata.get_all("Provides-Extra") or ()}
    for extra in sorted(map(canonicalize_name, requirement.extras)):
        if extra not in offered and not any_version:
            return f"{requirement.name} has no extra {extra!r}"
        if (key := (canonicalize_name(requirement.name), extra)) in seen:
            continue
        seen.add(key)
        for need in _added_by(extra, package):
            if (other := _installed(need.name)) is None or not (any_version or _fits(other.version, need)):
                return f"the extra {extra!r} needs {need.name}{need.specifier}"
            if fault := _fault_of_extras(need, other, seen, any_version):
                return fault
    return None


def _added_by(extra: str, package: metadata.Distribution) -> list[Requirement]:
    added = []
    for text in package.requires or ():
        try:
            need = Requirement(text)
        except InvalidRequirement:  # old packages have such lines, and they are no fault of the repo's
            continue
        if need.marker and need.marker.evaluate({"extra": extra}) and not need.marker.evaluate({"extra": ""}):
            added.append(need)
    return added
