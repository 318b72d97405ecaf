from dataclasses import replace

from runner.kinds.data_types import STRING, DataType, Incoming, either
from runner.kinds.fields import POSITIVE_DURATION, TEXT, declare, integer
from runner.kinds.node import Node, Port


class Approval(Node):
    """Pauses, durably, for a person. The run resumes from its files as they were when it started."""

    type = "approval"
    outs = (Port("approved", "same"), Port("rejected", "feedback"))
    is_safeguard = True
    waits_for_person = True
    example = "{type: approval, message: 'Send this reply?', expires: 2d}"

    message: str = declare(TEXT, "The question to the approver.", "template", default="Approve this?")
    max_rounds: int = declare(integer(1, 1000), "The rejection that fails the run instead of looping.", default=5)
    expires: int = declare(POSITIVE_DURATION, "With no answer for this long, the run fails.", default="7d")

    def most_laps(self) -> tuple[int, str]:
        return self.max_rounds, "round"

    def gives(self, port: str, incoming: Incoming) -> DataType:
        if port == "rejected":
            return either([incoming.value, STRING])
        if incoming.value.binds_edits:
            return incoming.value
        # An edit of text is text. Any other is JSON, which need not be like the candidate.
        return STRING if incoming.value.only("string") else replace(incoming.value, sure=False)

    def approves(self, port: str) -> bool:
        return port == "approved"
