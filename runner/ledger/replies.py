"""The replies that a schedule's runs had, each under a digest of its request, for `plan --replay` to use again."""

import sqlalchemy as sa

from runner.content.values import Value
from runner.ledger.journal import Claimed
from runner.ledger.prepared import Prepared
from runner.ledger.tables import replies

# As text, since both databases spell it alike, and SQLAlchemy has a construct for each.
_PUT = Prepared(
    sa.text(
        "INSERT INTO replies (run_id, key, request, reply) VALUES (:run, :key, :request, :reply) "
        "ON CONFLICT (run_id, key) DO UPDATE SET request = excluded.request, reply = excluded.reply"
    ).bindparams(sa.bindparam("reply", type_=replies.c.reply.type))
)


class ReplyStore(Claimed):
    def keep(self, key: str, request: str, reply: Value) -> None:
        """Not fenced, since a reply is true of its request whoever holds the run."""
        with self.database.write(sync=False) as connection:
            _PUT.execute(connection, {"run": self.run.id, "key": key, "request": request, "reply": reply})


def of_run(connection: sa.Connection, run_id: str) -> dict[str, list[Value]]:
    """By request, in the order that they came."""
    found: dict[str, list[Value]] = {}
    for row in connection.execute(replies.select().where(replies.c.run_id == run_id).order_by(replies.c.id)):
        found.setdefault(row.request, []).append(row.reply)
    return found
