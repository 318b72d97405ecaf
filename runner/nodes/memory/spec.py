from runner.kinds.fields import TEXT, WORDS, choice, declare, integer
from runner.kinds.node import Node


class Memory(Node):
    """Adds what a segment holds to the value, then records, with no model.

    Memory belongs to the workflow, segment and scope, not to a thread.
    """

    type = "memory"
    example = "{type: memory, segment: facts, recall: relevant, limit: 5}"

    segment: str = declare(WORDS, "Which of the workflow's memories.", default="default")
    scope: str = declare(TEXT, "Keeps entries apart within it, such as by customer.", "template", default="")
    retention: int = declare(integer(1, 100_000), "How many entries are kept.", default=20)
    recall: str = declare(
        choice("recent", "relevant"), "The newest entries, or those that share most with the value.", default="recent"
    )
    limit: int | None = declare(integer(1, 100_000), "The most entries recalled. Default: all.", default=None)
    record: str = declare(
        choice("input", "turn"), "Store the value as it arrived, or with the run's final answer.", default="input"
    )
