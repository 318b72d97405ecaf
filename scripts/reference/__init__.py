"""The pages of docs/reference/, from the declarations that the product uses."""

from scripts.reference import (
    action,
    api,
    commands,
    files,
    gallery,
    kinds,
    limits,
    providers,
    python,
    records,
    rules,
    templates,
)

PAGE_WRITERS = {
    "settings": files.settings,
    "workflow": files.workflow,
    "schedule": files.schedule,
    "tests": files.tests,
    "nodes": kinds.nodes,
    "sources": kinds.sources,
    "tools": kinds.tools,
    "targets": kinds.targets,
    "providers": providers.write,
    "templates": templates.write,
    "rules": rules.write,
    "commands": commands.write,
    "records": records.write,
    "api": api.write,
    "action": action.write,
    "python": python.write,
    "limits": limits.write,
    "gallery": gallery.write,
}


def reference_pages() -> dict[str, str]:
    return {name: write() for name, write in PAGE_WRITERS.items()}
