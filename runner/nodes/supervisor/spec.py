from runner.kinds.data_types import STRING, DataType, Incoming
from runner.kinds.fields import NAME, TEXT, declare, integer
from runner.kinds.node import FEEDBACK, IN, ModelNode, Port


class Supervisor(ModelNode):
    """Has a model split the work into tasks and give each task to a worker.

    The workers are the nodes that its `out` is wired to, and the model chooses among them by their `description`. Wire
    them all to one `join`. Each worker does eight tasks at a time.

    When a draft comes back by `feedback`, the supervisor plans again, and the join collects only the new tasks.
    """

    type = "supervisor"
    ins = (IN, FEEDBACK)
    outs = (Port("out", "tasks"),)
    passes_text_on = False
    example = "{type: supervisor, instructions: Plan a short report., max_tasks: 4}"

    instructions: str = declare(TEXT, "How to split the work.", "template", default="")
    max_tasks: int = declare(
        integer(1, 1000),
        "The most tasks in a plan. A longer plan is asked for once more, and then the node fails.",
        default=8,
    )
    fallback: str | None = declare(
        NAME, "The worker for tasks that name no known worker. By default it is the first.", "worker", default=None
    )

    def most_tasks(self) -> int:
        return self.max_tasks

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return STRING
