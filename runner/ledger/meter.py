"""Model calls: the budget is reserved before each, and its real cost replaces the reservation after."""

import contextlib
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from runner.content.values import Value
from runner.core.deadline import Stopwatch
from runner.core.times import now
from runner.language.prices import Model
from runner.ledger import messages
from runner.ledger.columns import restored
from runner.ledger.database import Database, LedgerError, lock
from runner.ledger.journal import Claimed
from runner.ledger.prepared import Prepared
from runner.ledger.runs import RunRow
from runner.ledger.tables import calls, runs
from runner.records.budgets import Limit, OverBudget
from runner.records.messages import CallError, Message
from runner.records.run import Call

_ROUNDING_USD = 1e-12
_CHARGED = sa.func.coalesce(calls.c.cost_usd, calls.c.reserved_usd)
_REPLY = (
    sa.select(restored(calls.c.reply))
    .where(calls.c.run_id == sa.bindparam("run"), calls.c.key == sa.bindparam("call"), calls.c.reply.is_not(None))
    .order_by(calls.c.id.desc())
)  # a model that was given up on may have answered late
_RESERVE = Prepared(calls.insert())
_SETTLE = Prepared(calls.update().where(calls.c.id == sa.bindparam("ticket"), ~calls.c.answered))
_HOLD_RUN = sa.select(runs.c.id).where(runs.c.id == sa.bindparam("run")).with_for_update(key_share=True)
_THIS_RUN = runs.update().where(runs.c.id == sa.bindparam("run"))
_UNANSWERED = _THIS_RUN.values(unanswered_calls=runs.c.unanswered_calls + sa.bindparam("more"))
_COUNT_UNANSWERED = Prepared(_UNANSWERED)
_ADD_REPLY = Prepared(
    _UNANSWERED.values(
        known_cost_usd=runs.c.known_cost_usd + sa.bindparam("usd"),
        unpriced_calls=runs.c.unpriced_calls + sa.bindparam("unpriced"),
        input_tokens=runs.c.input_tokens + sa.bindparam("tokens_in"),
        output_tokens=runs.c.output_tokens + sa.bindparam("tokens_out"),
        reasoning_tokens=runs.c.reasoning_tokens + sa.bindparam("tokens_thought"),
    )
)


def _is_paid(model: str) -> bool:
    provider, _, name = model.partition(":")
    return not Model(provider, name).free


class CallMeter(Claimed):
    def __init__(self, database: Database, run: RunRow, stopwatch: Stopwatch | None = None) -> None:
        super().__init__(database, run, stopwatch)
        # Only this claim can add to these, so a key that is not among them has no reply to look for.
        with database.read() as connection:
            self._tried = set(connection.scalars(sa.select(calls.c.key).where(calls.c.run_id == run.id)))
        self._stored_messages: set[str] = set()

    def reply(self, key: str) -> Value:
        """The reply to a call that was already paid for, or None."""
        if key not in self._tried:
            return None
        with self.database.read() as connection:
            return connection.scalar(_REPLY, {"run": self.run.id, "call": key})

    def reserve(
        self,
        key: str,
        *,
        node: str,
        model: str,
        workflows: Sequence[str],
        usd: float,
        limits: Sequence[Limit],
        seconds: float,
        batch: str | None = None,
        prompt: Sequence[Message] | None = None,
    ) -> int | None:
        """A ticket for the call, or None if it may fit once calls under way are settled. Raises OverBudget.

        No call waits for a batch, which may take hours. So what that reserves counts as spent until it ends.
        """
        moment, sent = now(), None if prompt is None else messages.Prompt(prompt)
        self._tried.add(key)
        with self._taken_back_on_failure(key, moment), self.write() as connection:
            if limits and usd:
                lock(connection, "budget")
                room = [self._has_room(connection, limit, usd, moment) for limit in limits]
                if not all(room):
                    return None
            row = {
                "run_id": self.run.id,
                "key": key,
                "node": node,
                "model": model,
                "schedule": self.run.schedule,
                "labels": self.run.labels,
                "workflows": f"/{'/'.join(workflows)}/",
                "at": moment,
                "answered": False,
                "expires": None if batch else moment + timedelta(seconds=seconds),
                "batch": batch,
                "reserved_usd": usd,
            }
            ticket = _RESERVE.insert(connection, row)
            if _is_paid(model):  # counted until its reply comes, so that no crash can leave it out
                _COUNT_UNANSWERED.execute(connection, {"run": self.run.id, "more": 1})
            messages.begin(connection, self.run, ticket, sent, key=key, node=node, model=model, batched=bool(batch))
            if sent:
                sent.store(connection, self.run.id, self._stored_messages)
        self._stored_messages.update(sent.digests if sent else ())
        return ticket

    @contextlib.contextmanager
    def _taken_back_on_failure(self, key: str, moment: datetime) -> Iterator[None]:
        """A server may store a reservation and go away before it says so. Its call is never made, so it is free."""
        try:
            yield
        except LedgerError as error:
            if not self.database.is_sqlite:
                this = sa.select(calls.c.id).where(
                    calls.c.run_id == self.run.id, calls.c.key == key, calls.c.at == moment
                )
                if ticket := self.insist(lambda connection: connection.scalar(this), sync=False):
                    self.release(
                        ticket, maybe_billed=False, error=CallError(kind="internal", message=f"Not sent. {error}")
                    )
            raise

    def rewrite_prompt(self, key: str, old: Sequence[Message], new: Sequence[Message]) -> None:
        with self.write() as connection:
            messages.rewrite(connection, self.run.id, key, messages.Prompt(old), messages.Prompt(new))

    def rewrite_reply(self, ticket: int, said: Message, stop: str) -> None:
        with self.write() as connection:
            messages.answer(connection, self.run.id, ticket, said, stop)

    def _hold_run(self, connection: sa.Connection) -> None:
        """The run before its calls, as every writer locks them. A SQLite writer holds all there is."""
        if not self.database.is_sqlite:
            connection.execute(_HOLD_RUN, {"run": self.run.id})

    def _has_room(self, connection: sa.Connection, limit: Limit, usd: float, moment: datetime) -> bool:
        under_way = sa.case((calls.c.expires > moment, calls.c.reserved_usd), else_=0.0)
        query = sa.select(sa.func.sum(_CHARGED), sa.func.sum(under_way)).where(*_covered(limit, moment, self.run.id))
        charged, pending = (amount or 0.0 for amount in connection.execute(query).one())
        if charged - pending + usd > limit.usd + _ROUNDING_USD:
            raise OverBudget(limit, charged - pending, usd)
        return bool(charged + usd <= limit.usd + _ROUNDING_USD)

    # These two are not fenced: money that was spent is recorded, whoever holds the run by then.

    def settle(self, ticket: int, call: Call, reply: Value, said: Message | None = None, stop: str = "done") -> None:
        """`reply` is for a resume, and `said` for the run's messages."""
        counts = ("input_tokens", "output_tokens", "cached_tokens", "reasoning_tokens")
        tokens = {name: getattr(call, name) for name in counts}
        outcome = {"answered": True, "expires": None, "cost_usd": call.cost_usd, "seconds": call.seconds}
        totals = {"usd": call.cost_usd or 0.0, "unpriced": int(call.cost_usd is None), "more": -_is_paid(call.model)}
        totals |= {
            "tokens_in": call.input_tokens,
            "tokens_out": call.output_tokens,
            "tokens_thought": call.reasoning_tokens,
        }

        def record(connection: sa.Connection) -> None:
            self._hold_run(connection)
            if _SETTLE.execute(connection, {"ticket": ticket, "reply": reply, **outcome, **tokens}):
                _ADD_REPLY.execute(connection, {"run": self.run.id, **totals})
                if said:
                    messages.answer(connection, self.run.id, ticket, said, stop)

        self.insist(record, sync=False)

    def give_up(self, ticket: int, error: CallError) -> None:
        """Nobody waits for the call any more, though its reply may still come and be settled."""
        self.insist(lambda connection: messages.fail(connection, self.run.id, ticket, error), sync=False)

    def release(self, ticket: int, *, maybe_billed: bool, error: CallError | None = None) -> None:
        """The call gave no reply."""

        def record(connection: sa.Connection) -> None:
            self._hold_run(connection)
            if error:
                messages.fail(connection, self.run.id, ticket, error)
            if maybe_billed:
                _SETTLE.execute(connection, {"ticket": ticket, "expires": None})
                return
            model = connection.scalar(calls.delete().where(calls.c.id == ticket).returning(calls.c.model))
            if model and _is_paid(model):
                _COUNT_UNANSWERED.execute(connection, {"run": self.run.id, "more": -1})

        self.insist(record, sync=False)


def _covered(limit: Limit, moment: datetime, run_id: str) -> list[sa.ColumnElement[Any]]:
    if limit.period == "run":
        in_scope = [calls.c.key.startswith(limit.scope, autoescape=True)] if limit.scope else []
        return [calls.c.run_id == run_id, *in_scope]
    in_period = calls.c.at >= limit.period_start(moment)
    if limit.owner == "schedule":
        return [in_period, calls.c.schedule == limit.name]
    if limit.owner == "workflow":
        return [in_period, calls.c.workflows.contains(f"/{limit.name}/", autoescape=True)]
    return [in_period]


def spent(connection: sa.Connection, limit: Limit, moment: datetime) -> float:
    """What counts against a day or month budget, apart from calls under way."""
    settled = sa.or_(calls.c.expires.is_(None), calls.c.expires <= moment)
    return float(connection.scalar(sa.select(sa.func.sum(_CHARGED)).where(settled, *_covered(limit, moment, ""))) or 0)


def abandon_calls(connection: sa.Connection, run_id: str) -> None:
    """Nobody waits for the calls that a dead worker left under way. They may have been billed, so they stay charged."""
    connection.execute(calls.update().where(calls.c.run_id == run_id, ~calls.c.answered).values(expires=None))
