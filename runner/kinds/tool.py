"""What all tool types share."""

from typing import ClassVar

from runner.kinds.fields import POSITIVE_DURATION, TEXT, Tagged, declare


class Tool(Tagged):
    description: str = declare(TEXT, "Tells the model what the tool is for.", default="")
    timeout: int = declare(
        POSITIVE_DURATION, "A call that takes longer is an error that the model sees.", default="30s"
    )

    reads_every_workflow: ClassVar[bool] = False

    @property
    def outside(self) -> bool:
        """Whether it reaches beyond the repo, so that a workflow's tests must stand in for it."""
        return False
