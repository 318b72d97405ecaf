"""The nodes near which branches must keep pace, because one of them can see how far another has got.

While a value is at one of these, the workflow moves in rounds: what is ready starts once all that is under way has
ended. So what a node sees does not depend on which branch is quicker.
"""

from collections.abc import Callable, Iterator

from runner.engine.withholding import guards_held
from runner.kinds.node import Node
from runner.language.edges import Edge
from runner.language.graph import Graph, reach
from runner.language.mounts import family, mounted
from runner.language.repo import Repo
from runner.language.template_names import templates_of
from runner.language.workflow import Workflow


def nodes_in_rounds(repo: Repo, workflow: Workflow) -> set[str]:
    graph = workflow.graph
    if len(graph.starts) == 1 and all(_has_no_fork(graph, edges) for edges in graph.leaving.values()):
        return set()
    found: set[str] = set()
    for guard in guards_held(repo, workflow):  # what it blocks is also kept from the branches beside it
        if _beside(graph, guard):
            found |= {guard} | graph.upstream(guard)
    if checkers := _holding(repo, workflow, lambda node: node.reads_all_fetched()):
        for source in _holding(repo, workflow, lambda node: node.reads_sources or bool(node.texts("tool"))):
            if checkers & _beside(graph, source):
                found |= {source} | graph.upstream(source)
    for reader, named in _readers(workflow):
        if named is None:
            if _beside(graph, reader):
                found |= {reader} | graph.upstream(reader)
        elif reader in graph.looped:  # the way round a loop puts the other branches of its lap upstream
            seen = named & _beside(graph, reader)
            found.update(*(loop.body for loop in graph.loops if reader in loop.body and seen & loop.body))
    return found


def _has_no_fork(graph: Graph, leaving: list[Edge]) -> bool:
    return len(set(map(graph.outlet, leaving))) == len(leaving)


def _holding(repo: Repo, workflow: Workflow, wanted: Callable[[Node], bool]) -> set[str]:
    """The nodes that are wanted, or mount one that is."""

    def inside(name: str) -> Iterator[Node]:
        yield workflow.nodes[name]
        if workflow.nodes[name].is_mount:
            for member in family(repo, mounted(repo, workflow, name)):
                yield from member.nodes.values()

    return {name for name in workflow.nodes if any(map(wanted, inside(name)))}


def _readers(workflow: Workflow) -> Iterator[tuple[str, set[str] | None]]:
    """Each node that reads the outputs of others, and their names. None is for `nodes` as a whole."""
    for at, uses in templates_of(workflow):
        members = {member for name, member in uses.names if name == "nodes"}
        if members and at[0] == "nodes":
            yield str(at[1]), {member for member in members if member} if all(members) else None
    for name in workflow.graph.looped:
        if any(workflow.nodes[name].texts("function")):
            yield name, workflow.graph.upstream(name)


def _beside(graph: Graph, name: str) -> set[str]:
    """The nodes that come neither before nor after it within a lap."""
    before = reach([name], lambda of: (edge.source for edge in graph.feeds(of)))
    after = reach([name], lambda of: (edge.target for edge in graph.leaving[of] if edge.target_port == "in"))
    return graph.nodes.keys() - before - after
