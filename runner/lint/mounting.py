"""Which workflows mount which, and which mount each other."""

from collections.abc import Callable

from runner.language.graph import reach
from runner.language.workflow import Workflow


class Mounting:
    def __init__(self, declared: Callable[[str], Workflow | None]) -> None:
        self._declared = declared
        self._components: dict[str, str] = {}
        """Workflows that lead to each other share a value. Kept, so that a long chain is walked only once."""

    def used_by(self, name: str) -> list[str]:
        workflow = self._declared(name)
        return [used for _, used in workflow.marked["workflow"]] if workflow else []

    def leads_back(self, name: str, used: str) -> bool:
        """Whether a workflow that `name` mounts leads to it again."""
        if name not in self._components:
            self._find_components(name)
        return self._components[name] == self._components.get(used)

    def _find_components(self, start: str) -> None:
        """Kosaraju's strongly connected components, without recursion."""
        users: dict[str, list[str]] = {start: []}
        finished, trail = [], [(start, iter(self.used_by(start)))]
        while trail:
            name, rest = trail[-1]
            if (used := next(rest, None)) is None:
                finished.append(trail.pop()[0])
            elif used not in self._components:
                if used not in users:
                    trail.append((used, iter(self.used_by(used))))
                users.setdefault(used, []).append(name)
        for name in reversed(finished):
            if name not in self._components:
                component = reach([name], lambda one: [user for user in users[one] if user not in self._components])
                self._components |= dict.fromkeys(component, name)
