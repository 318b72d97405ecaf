"""What reaches a workflow or a schedule from outside its own files."""

from collections.abc import Collection, Iterator

from runner.plan.access import describe
from runner.plan.fields import same
from runner.plan.model import Cause
from runner.plan.version import Version


def of_workflow(old: Version, new: Version, name: str, edited: Collection[str]) -> Iterator[Cause]:
    """`edited` are the workflows whose own files differ."""
    members = new.family(name).members
    mounted = new.linter.with_mounts([name]) - {name}
    declared = filter(None, map(new.linter.declared, [name, *mounted]))
    mounted |= {used for workflow in declared for _, used in workflow.marked["workflow"]} - {name}  # removed ones too
    yield from (Cause("workflow", other) for other in sorted(mounted) if other in edited)
    if not old.settings or not new.settings:
        if old.settings_source.document.text != new.settings_source.document.text:
            yield Cause("settings", new.settings_source.path)
        return
    models = new.models(name)
    for used in sorted(models.keys() & old.models(name).keys()):
        earlier, later = (version.ladder(used) or (version.model(used),) for version in (old, new))
        if earlier != later:
            yield Cause("model", used, ", then ".join(map(describe, earlier)), ", then ".join(map(describe, later)))
    tools = [tool for member in members for tool in member.tools.values()]
    fetches = any(node.reads_sources for member in members for node in member.nodes.values())
    applies = {"budget": bool(models), "models": bool(models), "hosts": fetches or any(t.outside for t in tools)}
    for key in applies:
        if applies[key] and getattr(old.settings.policy, key) != getattr(new.settings.policy, key):
            yield Cause("settings", f"policy.{key}")
    if any(tool.reads_every_workflow for tool in tools):
        changed = (other for other in sorted(edited) if not same(_listed(old, other), _listed(new, other)))
        yield from (Cause("listing", other) for other in changed if other != name)


def of_schedule(old: Version, new: Version, name: str, stirred: Collection[str]) -> Iterator[Cause]:
    """`stirred` are the workflows that are anything but unchanged."""
    if not (schedule := new.linter.schedule(name)):
        return
    if schedule.workflow in stirred:
        yield Cause("workflow", schedule.workflow)
    if not old.settings or not new.settings:
        return
    before, after = old.settings.timezone or "UTC", new.settings.timezone or "UTC"
    if not schedule.timezone and before != after:
        yield Cause("settings", "timezone", before, after)
    if not schedule.alert and old.settings.alert != new.settings.alert:
        yield Cause("settings", "alert")


def _listed(version: Version, name: str) -> object:
    workflow = version.linter.declared(name)
    return [workflow.description, workflow.inputs] if workflow else name in version.workflows
