import pytest

from runner.kinds.target import TARGET, Message, Undelivered
from tests.support.mail import serve_mail


class Outbox:
    """Keeps the count of parts between attempts, as the real one does."""

    def __init__(self, out):
        self.out, self.counts = out, []

    def send(self, target, text="Hello.", *, title="Brief", key="run-1", payload=None):
        message = Message(
            key=key,
            title=title,
            text=text,
            payload=payload or {},
            out=self.out,
            parts_sent=self.counts[-1] if self.counts else 0,
            part_sent=self.counts.append,
        )
        TARGET.convert({"notify": target} if isinstance(target, str) else target).send(message)
        self.counts = []

    def fail(self, *args, **fields):
        """The message, whether it is permanent, and the wait that was asked for."""
        with pytest.raises(Undelivered) as raised:
            self.send(*args, **fields)
        return raised.value.message, raised.value.permanent, raised.value.retry_after


@pytest.fixture
def outbox(tmp_path):
    return Outbox(tmp_path)


@pytest.fixture
def smtp():
    with serve_mail() as server:
        yield server
