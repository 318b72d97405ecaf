from runner.kinds.data_types import STRING, DataType, Incoming
from runner.kinds.fields import NAME, TEXT, declare, integer
from runner.kinds.node import FEEDBACK, IN, ModelNode, Port


class Supervisor(ModelNode):
    """A model splits the work, and assigns each task to a wired worker by its `description`.

    The workers feed one join. On feedback it plans again, and the join holds the new lap only.
    """

    type = "supervisor"
    ins = (IN, FEEDBACK)
    outs = (Port("out", "tasks"),)
    passes_text_on = False
    example = "{type: supervisor, instructions: Plan a short report., max_tasks: 4}"

    instructions: str = declare(TEXT, "How to split the work.", "template", default="")
    max_tasks: int = declare(integer(1, 1000), "A longer plan is invalid.", default=8)
    fallback: str | None = declare(NAME, "The worker of unassigned tasks. Default: the first.", "worker", default=None)

    def most_tasks(self) -> int:
        return self.max_tasks

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return STRING
