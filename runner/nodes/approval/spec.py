from dataclasses import replace

from runner.kinds.data_types import STRING, DataType, Incoming, either
from runner.kinds.fields import POSITIVE_DURATION, TEXT, declare, integer
from runner.kinds.node import Node, Port


class Approval(Node):
    """Stops the run until a person approves or rejects the value.

    Other branches go as far as they can, and then the run has the status `waiting`. It continues with the files that it
    started with. If two people answer at once, the second is refused.

    For that, a run by hand keeps a copy of the workflow's folder and of the files that it names. If it calls Python,
    the copy also has the repo's `.py` files. Hidden files are never copied.

    An approver may send an edited version. If the agent that wrote the draft has an `output_schema`, an edit that does
    not fit it is refused and the run keeps waiting.

    Wire `rejected` to a `feedback` port to get a new draft. Wired to an ordinary `in`, it carries the draft with the
    person's note under it.
    """

    type = "approval"
    outs = (Port("approved", "same"), Port("rejected", "feedback"))
    is_safeguard = True
    waits_for_person = True
    example = "{type: approval, message: 'Send this reply?', expires: 2d}"

    message: str = declare(TEXT, "The question that the person is asked.", "template", default="Approve this?")
    max_rounds: int = declare(
        integer(1, 1000), "The run fails when the value has been rejected this many times.", default=5
    )
    expires: int = declare(POSITIVE_DURATION, "The run fails if nobody answers within this time.", default="7d")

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
