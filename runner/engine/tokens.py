"""Where a workflow's values are, and so which nodes may start.

Each edge holds a token while it has something to deliver: the keys of the steps that it carries. A node is ready once
it has a token, and a join once no other can still reach it. None of this is stored. It follows from the ports that
the steps chose, so a resumed run works it out again from the journal.
"""

from collections import Counter

from runner.language.edges import Edge
from runner.language.graph import Graph
from runner.records.steps import Step


class Wiring:
    """What is the same for every visit to a workflow."""

    def __init__(self, graph: Graph, in_rounds: set[str]) -> None:
        self.graph, self.in_rounds = graph, in_rounds
        self.awaited = {name: graph.awaited_by(name) for name, node in graph.nodes.items() if node.gathers()}
        self.rank = {name: place for place, name in enumerate(graph.order)}


class Tokens:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._held: dict[Edge, list[str]] = {}
        self._laps: Counter[str] = Counter()
        self._woken = list(wiring.graph.starts)
        self._joins_behind: dict[str, list[str]] = {}
        self.pending = set(self._woken)
        """The nodes that have something to work on and have not finished with it."""

    def take_ready(self) -> list[str]:
        """Each node is given once for each time that it is to run."""
        woken, self._woken, ready = self._woken, [], []
        for name in woken:
            if ahead := self._wiring.awaited.get(name, set()) & self.pending:
                # The nearest tends to finish last, so a join is looked at again only a few times.
                self._joins_behind.setdefault(max(ahead, key=self._wiring.rank.__getitem__), []).append(name)
            else:
                ready.append(name)
        return ready

    def lap(self, name: str) -> int:
        return self._laps[name]

    def delivered(self, name: str) -> dict[Edge, list[str]]:
        return {edge: self._held[edge] for edge in self._wiring.graph.entering[name] if edge in self._held}

    def finish(self, name: str, steps: list[Step]) -> None:
        graph = self._wiring.graph
        for edge in graph.entering[name]:
            self._held.pop(edge, None)
        self.pending.remove(name)
        if name in graph.looped:
            self._laps[name] += 1
        for edge in graph.leaving[name]:
            if keys := [step.key for step in steps if _takes(edge, step)]:
                self._held[edge] = keys
                if edge.target not in self.pending:
                    self.pending.add(edge.target)
                    self._woken.append(edge.target)
        self._woken += self._joins_behind.pop(name, ())


def _takes(edge: Edge, step: Step) -> bool:
    return edge.source_port == step.port and (not step.tasks or any(worker == edge.target for worker, _ in step.tasks))
