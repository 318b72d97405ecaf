"""The page of example workflows."""

from collections import Counter
from collections.abc import Iterator

from runner.language.repo import Repo
from runner.scaffold.gallery import open_gallery
from scripts.reference.markdown import code, fenced, listed, page

_OPENING = (
    "These workflows come with Cronograph, and are in its `workflows/` folder. Each has tests that take every branch "
    "and need no key. The companies, products and handbooks in them are fictional. To try one in your repo:"
)


def write() -> str:
    gallery = open_gallery()
    first = min(gallery.workflow_paths)
    blocks = [_OPENING, fenced("sh", f"cronograph examples copy {first}\ncronograph test {first}")]
    for name in sorted(gallery.workflow_paths):
        blocks += [f"## `{name}`", gallery.workflow(name).description, " ".join(_facts(gallery, name))]
    return page("Gallery", "the example workflows", blocks)


def _facts(gallery: Repo, name: str) -> Iterator[str]:
    workflow = gallery.workflow(name)
    nodes = [node for graph in (workflow, *workflow.bodies.values()) for node in graph.nodes.values()]
    kinds = Counter(node.type for node in nodes if node.type not in ("input", "output"))
    counted = [_link(kind, "nodes") + f" (×{count})" * (count > 1) for kind, count in kinds.items()]
    yield f"**Nodes:** {listed(counted)}."
    if tools := dict.fromkeys(tool.type for tool in workflow.tools.values()):
        yield f"**Tools:** {listed([_link(kind, 'tools') for kind in tools])}."
    if mounted := dict.fromkeys(workflow.texts("workflow")):
        yield f"**Mounts:** {code(mounted)}."
    if gallery.case_files(name, "eval"):
        yield "It also has an eval."


def _link(kind: str, group: str) -> str:
    return f"[`{kind}`]({group}.md#{kind})"
