"""Questions that wait for a person, and their answers."""

from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from runner.content.values import Value
from runner.core.times import now
from runner.ledger.columns import restored
from runner.ledger.journal import Claimed
from runner.ledger.tables import approvals, runs
from runner.records.steps import Answer


class ApprovalStore(Claimed):
    def _this(self, key: str) -> sa.ColumnElement[bool]:
        return sa.and_(approvals.c.run_id == self.run.id, approvals.c.key == key)

    def answer(self, key: str) -> Answer | None:
        query = sa.select(approvals.c.decision, approvals.c.note, restored(approvals.c.edit).label("edit"))
        with self.database.read() as connection:
            row = connection.execute(query.where(self._this(key), approvals.c.decision.is_not(None))).first()
        return Answer(row.decision == "approved", row.note or "", row.edit) if row else None

    def question(self, key: str) -> dict[str, Value]:
        with self.database.read() as connection:
            return dict(connection.execute(sa.select(approvals.c.question).where(self._this(key))).scalar_one())

    def ask(self, key: str, node: str, question: dict[str, Value], seconds: int) -> None:
        """Asking again changes neither when it was asked nor when it expires."""
        with self.write() as connection:
            if not connection.execute(approvals.update().where(self._this(key)).values(question=question)).rowcount:
                times = {"asked": now(), "expires": now() + timedelta(seconds=seconds)}
                connection.execute(
                    approvals.insert().values(run_id=self.run.id, key=key, node=node, question=question, **times)
                )

    def withdraw(self, scope: str) -> None:
        """Take back what is still unanswered under a mount or an agent that has failed."""
        inside = (approvals.c.run_id == self.run.id, sa.func.substr(approvals.c.key, 1, len(scope)) == scope)
        with self.write() as connection:
            connection.execute(approvals.delete().where(*inside, approvals.c.decision.is_(None)))


def in_order(rows: list[sa.Row[Any]]) -> list[sa.Row[Any]]:
    """Parallel branches ask in any order, and "the first" must mean the same every time."""
    return sorted(rows, key=lambda row: (row.node, len(row.key), row.key))


def unanswered(connection: sa.Connection, run_id: str) -> list[sa.Row[Any]]:
    query = approvals.select().where(approvals.c.run_id == run_id, approvals.c.decision.is_(None))
    return in_order(list(connection.execute(query)))


def decided(connection: sa.Connection, run_id: str) -> list[sa.Row[Any]]:
    query = approvals.select().where(approvals.c.run_id == run_id, approvals.c.decision.is_not(None))
    return list(connection.execute(query))


def nodes_answered_since(connection: sa.Connection, run_id: str, moment: datetime) -> set[str]:
    query = sa.select(approvals.c.node).where(approvals.c.run_id == run_id, approvals.c.decided > moment)
    return set(connection.scalars(query))


def expired(connection: sa.Connection) -> list[sa.Row[Any]]:
    overdue = (runs.c.status == "waiting", approvals.c.decision.is_(None), approvals.c.expires <= now())
    return list(connection.execute(sa.select(approvals).select_from(runs.join(approvals)).where(*overdue)))


def decide(connection: sa.Connection, approval_id: int, answer: Answer, by: str) -> None:
    decision = "approved" if answer.approved else "rejected"
    values = {"decision": decision, "note": answer.note, "edit": answer.edit, "by": by, "decided": now()}
    connection.execute(approvals.update().where(approvals.c.id == approval_id).values(values))
