from collections.abc import Iterator

from runner.kinds.effects import Effects
from runner.kinds.fields import FUNCTION, WORDS, declare, integer
from runner.kinds.node import ModelCalls, Node


class LangGraph(Node):
    """Runs a LangGraph that you wrote by hand, and gives its final state.

    The incoming value must be a mapping, and is the graph's first state. Each message in the final state becomes a
    mapping with `role`, `type` and `content`. The graph runs in a process of its own, as a `python` node does. Its
    `thread_id` is the run's `--thread`, and calling `interrupt` fails the node.

    Each call to a LangChain chat model is checked, recorded and counted towards budgets. A call fails the node if it is
    one too many, has too much input, is to a dearer model than `model`, or is to a text-completion model. The graph
    cannot catch that failure. A call with an image or a file is sent with a warning, and can cost more than its share
    of the ceiling.

    The graph's own clients choose the model, the address and the key. So `--model`, fallbacks, batches and an alias's
    `options` do not apply. Cronograph does not see embeddings, calls made without LangChain, or a client's own retries.
    Create clients with `max_retries=0` to leave retries to the node. An alias for the same model at the same address
    does lend its `price` and `rate`.

    After a retry or a crash, the graph starts again from its first state, so its tools run again. Model calls that
    already have a reply are not paid for again, except in `cronograph runs retry`.

    With scripted replies, the graph needs no key and the rest of its code really runs. A reply's `tool` gives a tool
    call, and its `data` answers `with_structured_output`. Give each reply a `when` if steps make calls in parallel.
    """

    type = "langgraph"
    can_work = True
    gives_any_type = True
    example = "{type: langgraph, graph: 'research.py:graph', model: 'openai:gpt-4o-mini', max_calls: 6}"

    graph: str = declare(
        FUNCTION,
        "The graph, as `file.py:name`. It is a `StateGraph`, compiled or not, or a function that returns one.",
        "function",
    )
    model: str | None = declare(
        WORDS,
        "The dearest model that the graph may call. It sets the cost ceiling, and does not choose the model.",
        "model",
        default=None,
    )
    max_calls: int = declare(integer(0, 10_000), "The most model calls that it may make. One more fails the node.")
    max_tokens: int = declare(
        integer(1), "The most tokens in one reply. This limit is set on each of the graph's calls.", default=2000
    )
    max_input_tokens: int = declare(
        integer(1), "The most tokens of input. A call with more fails the node.", default=16000
    )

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
