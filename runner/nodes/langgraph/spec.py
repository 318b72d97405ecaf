from collections.abc import Iterator

from runner.kinds.effects import Effects
from runner.kinds.fields import FUNCTION, WORDS, declare, integer
from runner.kinds.node import ModelCalls, Node


class LangGraph(Node):
    """Runs a hand-written LangGraph, in a process of its own. It takes a mapping and gives its final state.

    Each model call that it makes through LangChain is recorded, priced and held to these limits.
    """

    type = "langgraph"
    can_work = True
    gives_any_type = True
    example = "{type: langgraph, graph: 'research.py:graph', model: 'openai:gpt-4o-mini', max_calls: 6}"

    graph: str = declare(FUNCTION, "`file.py:name` of a StateGraph, compiled or not.", "function")
    model: str | None = declare(WORDS, "The dearest model that it may call.", "model", default=None)
    max_calls: int = declare(integer(0, 10_000), "The most model calls that it may make. One more fails the node.")
    max_tokens: int = declare(integer(1), "The longest reply. It is set on each call.", default=2000)
    max_input_tokens: int = declare(integer(1), "A call with longer input fails the node.", default=16000)

    def model_calls(self) -> Iterator[ModelCalls]:
        if self.max_calls:
            yield ModelCalls(self.model, ("model",), self.max_calls, self.max_input_tokens, self.max_tokens)

    def effects(self) -> Effects:
        """Lint cannot see what its steps and tools do, but knows that a model reads its input."""
        return Effects(steerable=self.max_calls > 0)

    def captions(self) -> Iterator[str]:
        yield f"graph: {self.graph}"
        if self.model:
            yield f"model: {self.model}"
