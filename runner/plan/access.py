"""What a workflow or a schedule reaches outside its graph: hosts, secrets, code, tools, targets and models.

A host or a secret that only Python or the value of a `${NAME}` knows is missed.
"""

import os
import re
import shlex
from collections.abc import Iterator
from typing import Any

from runner.content.values import strings_in
from runner.core.files import is_inside, read_prose
from runner.kinds.target import Target
from runner.kinds.tool import Tool
from runner.language.file import File
from runner.language.mounts import mounts_of
from runner.language.paths import references
from runner.language.prices import Model
from runner.language.workflow import Workflow
from runner.plan.code import MAX_BYTES
from runner.plan.model import Access
from runner.plan.version import Version
from runner.security.secrets import REFERENCE

_HOST = re.compile(
    r"\s*(?:[\w+.-]+://(?:[^/?#\\]*@)?|[\w.-]+@(?=[\w.-]+:))(\[[0-9a-fA-F:]+\]|(?:\{\{.*?\}\}|[^\s/?#:\\])+)"
)
_IN_OPML = re.compile(r"""(?i)xmlUrl\s*=\s*["']([^"']+)""")


def of_workflow(version: Version, name: str) -> set[Access]:
    """With that of all it mounts."""
    found = {access for member in version.family(name).members for access in _of_member(version, member)}
    for model in (
        rung for used, first in version.models(name).items() if first for rung in version.ladder(used) or [first]
    ):
        found |= {Access("model", str(model)), *_hosts(model.base_url), *_secrets([model.base_url, model.api_key])}
    return found


def of_schedule(version: Version, name: str) -> set[Access]:
    if name not in version.schedules or not (schedule := version.linter.schedule(name)):
        return set()
    return {*_of_file(schedule), *_targets(schedule), *_hosts(schedule.inputs), *_secrets(schedule.fixed_inputs)}


def of_settings(version: Version) -> set[Access]:
    if not (settings := version.settings):
        return set()
    return {*_of_file(settings), *_targets(settings), *(Access("package", one) for one in settings.dependencies)}


def _targets(file: File) -> Iterator[Access]:
    for key, field in file.fields().items():
        listed = getattr(file, field.attribute)
        for target in listed if isinstance(listed, tuple) else ():
            if isinstance(target, Target):
                purpose = "" if key == "deliver" else f"{key} by "
                yield Access("target", f"{purpose}{target.key} {getattr(target, target.key)}")


def describe(model: Model | None) -> str:
    if not model:
        return "unknown"
    words = [str(model), model.base_url and f"at {model.base_url}", model.api_key and f"with {model.api_key}"]
    price = model.price and f"for ${model.price[0]:g} in and ${model.price[1]:g} out per million tokens"
    for rate in model.rates:
        limits = [f"{most:,} {what}" for what, most in (("requests", rate.requests), ("tokens", rate.tokens)) if most]
        words.append(f"within {' and '.join(limits)} a minute")
    tuning = [model.reasoning and f"reasoning {model.reasoning}", model.options != "{}" and f"options {model.options}"]
    return " ".join(word for word in (*words, price, *tuning) if word)


def _of_member(version: Version, workflow: Workflow) -> Iterator[Access]:
    yield from _of_file(workflow)
    # An address can reach a source through an input.
    given = [schema.get("default") for schema in workflow.inputs.values()]
    given += [mount.with_ for mount in mounts_of(workflow).values()]
    yield from (*_hosts(given), *_secrets(given))
    yield from (Access("write", what) for node in workflow.nodes.values() for what in node.writes())
    for _, name in workflow.marked["tool"]:
        if tool := workflow.tools.get(name):
            yield Access("tool", f"{name} ({_about(tool)})")
            yield from _secrets(_command(tool))
    for reference in references(workflow):
        path = reference.path
        if reference.role == "function":
            yield Access("code", f"{version.repo.relative(path)}:{reference.function}")
        elif reference.at[-1] == "opml" and is_inside(path, version.repo.root) and os.path.isfile(path):  # noqa: PTH113
            yield from _hosts(_IN_OPML.findall(read_prose(path)) if path.stat().st_size < 10 * MAX_BYTES else [])


def _about(tool: Tool) -> str:
    places = [text for roles, _, text in tool.strings() if "credential" not in roles]
    return " ".join(filter(None, [tool.type, shlex.join(_command(tool)), *places]))


def _command(tool: Tool) -> list[str]:
    return list(getattr(tool, "command", None) or ())


def _of_file(file: File) -> Iterator[Access]:
    # What stands for the host in an Apprise URL is often its token.
    yield from _hosts([url for at, url in file.marked["url"] if at[-1] != "notify"])
    yield from _secrets([text for _, text in (*file.marked["url"], *file.marked["credential"])])


def _hosts(value: Any) -> list[Access]:
    hosts = (match[1] for _, text in strings_in(value) if (match := _HOST.match(text)))
    return [Access("host", host if "{" in host else host.lower()) for host in hosts]


def _secrets(value: Any) -> list[Access]:
    return [Access("secret", name) for _, text in strings_in(value) for name in REFERENCE.findall(text)]
