"""The messages of a run's model calls. `read_transcript` gives them, with the stories that they wrote.

A prompt is a list of digests, and each message is stored once for its run. So the turns of a tool loop and the
instructions of a fan-out take their room once.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from runner.ledger import journal, runs
from runner.ledger.codec import CALL_ERROR, TOOL_CALL, TOOL_REQUEST
from runner.ledger.prepared import Prepared
from runner.ledger.story_calls import stories_of
from runner.ledger.tables import calls, exchanges, message_texts, tool_calls
from runner.records.messages import CallError, Exchange, Message, ToolUse, Transcript
from runner.records.run import ToolCall
from runner.security.secrets import may_hold_a_secret, redact

_PUT_TEXT = Prepared(
    sa.text(
        "INSERT INTO message_texts (run_id, digest, message) VALUES (:run, :digest, :message) ON CONFLICT DO NOTHING"
    ).bindparams(sa.bindparam("message", type_=message_texts.c.message.type))
)
_BEGIN = Prepared(exchanges.insert())
_OF_CALL = exchanges.alias()
# The latest, as SQLite gives the id of a call that failed to the next.
_LATEST = sa.select(sa.func.max(_OF_CALL.c.id)).where(
    _OF_CALL.c.run_id == sa.bindparam("run"), _OF_CALL.c.call == sa.bindparam("ticket")
)
_END = exchanges.update().where(exchanges.c.id == _LATEST.scalar_subquery(), exchanges.c.prompt.is_not(None))
_ANSWER = Prepared(_END)
_TASK = re.compile(r"#(\d+)[^#]*$")
_ITEM = re.compile(r"[^:]*:(\d+):\d+")


class Prompt:
    """Made before the transaction that stores it, which then has only to write."""

    def __init__(self, messages: Sequence[Message]) -> None:
        stored = list(map(_encoded, messages))
        self.digests = list(map(_digest, stored))
        self._texts = dict(zip(self.digests, stored, strict=True))

    def store(self, connection: sa.Connection, run_id: str, known: Collection[str] = ()) -> None:
        for digest, message in self._texts.items():
            if digest not in known:
                _PUT_TEXT.execute(connection, {"run": run_id, "digest": digest, "message": message})


def _encoded(message: Message) -> dict[str, Any]:
    more = {"tool_calls": list(map(TOOL_REQUEST.encode, message.tool_calls)), "tool_call_id": message.tool_call_id}
    return {"role": message.role, "text": message.text} | {key: value for key, value in more.items() if value}


def _decoded(stored: dict[str, Any]) -> Message:
    asked = list(map(TOOL_REQUEST.decode, stored.get("tool_calls", ())))
    return Message(stored["role"], stored["text"], asked, stored.get("tool_call_id"))


def _digest(stored: dict[str, Any]) -> str:
    """Of the redacted text, so that a guess at a secret cannot be tested against it."""
    text = json.dumps(stored, ensure_ascii=False)
    text = json.dumps(redact(stored), ensure_ascii=False) if may_hold_a_secret(text) else text
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def begin(connection: sa.Connection, run: runs.RunRow, ticket: int, prompt: Prompt | None, **columns: Any) -> None:
    """With no prompt, the row only says that messages were turned off."""
    row = {"run_id": run.id, "call": ticket, "attempt": run.attempt, "prompt": prompt and prompt.digests}
    _BEGIN.execute(connection, row | columns)


def answer(connection: sa.Connection, run_id: str, ticket: int, reply: Message, stop: str) -> None:
    _ANSWER.execute(connection, {"run": run_id, "ticket": ticket, "reply": _encoded(reply), "stop": stop})


def fail(connection: sa.Connection, run_id: str, ticket: int, error: CallError) -> None:
    """The first reason stands: a call that was given up on then loses its connection."""
    first = _END.where(exchanges.c.error.is_(None))
    connection.execute(first, {"run": run_id, "ticket": ticket, "error": CALL_ERROR.encode(error)})


def rewrite(connection: sa.Connection, run_id: str, key: str, old: Prompt, new: Prompt) -> None:
    """Puts back text that was withheld for a guard which did not block it."""
    new.store(connection, run_id)
    same = (exchanges.c.run_id == run_id, exchanges.c.key == key, exchanges.c.prompt == old.digests)
    connection.execute(exchanges.update().where(*same).values(prompt=new.digests))


def read_transcript(connection: sa.Connection, run_id: str) -> Transcript:
    """`run_id` may be the start of an id. Secrets read as `${NAME}`."""
    run = runs.get(connection, run_id)
    steps = journal.read_steps(connection, run.id)
    billed = (calls.c.input_tokens, calls.c.output_tokens, calls.c.cost_usd)
    answered = sa.and_(calls.c.id == exchanges.c.call, exchanges.c.reply.is_not(None))
    query = sa.select(exchanges, *billed).outerjoin(calls, answered).where(exchanges.c.run_id == run.id)
    rows = connection.execute(query.order_by(exchanges.c.id)).all()
    found = list(_exchanges(connection, run.id, [row for row in rows if row.prompt is not None]))
    return Transcript(found, stories_of(steps, found), _note(connection, run, rows))


def _note(connection: sa.Connection, run: runs.RunRow, rows: Sequence[sa.Row[Any]]) -> str | None:
    made = set(connection.scalars(sa.select(calls.c.key).where(calls.c.run_id == run.id)))
    some = "some of its" if any(row.prompt is not None for row in rows) else "its"
    if run.pruned and made:
        return "The run is past `retention`, so its messages are gone."
    if any(row.prompt is None for row in rows):
        return f"Messages were turned off for this run, by `keep_messages: false`, so {some} messages were not kept."
    if made - {row.key for row in rows}:
        return f"The run was made before messages were kept, so {some} messages are not on record."
    return None if rows else "The run has called no model."


def _exchanges(connection: sa.Connection, run_id: str, rows: Sequence[sa.Row[Any]]) -> Iterator[Exchange]:
    query = sa.select(message_texts.c.digest, message_texts.c.message).where(message_texts.c.run_id == run_id)
    texts = {digest: _decoded(stored) for digest, stored in connection.execute(query)}
    made: dict[str, list[tuple[str, ToolCall]]] = defaultdict(list)
    for key, stored in connection.execute(
        sa.select(tool_calls.c.key, tool_calls.c.call).where(tool_calls.c.run_id == run_id)
    ):
        turn = re.match(r"(\d+:)?[^:]*:\d+", key)
        made[turn[0] if turn else ""].append((key, TOOL_CALL.decode(stored)))
    # A hand-written graph runs its own tools, so their results are only in its later prompts.
    told = {
        (step_of(row.key), message.tool_call_id): message.text
        for row in rows
        for message in map(texts.__getitem__, row.prompt)
        if message.tool_call_id
    }
    for number, row in enumerate(rows, 1):
        reply, step = _decoded(row.reply) if row.reply else None, step_of(row.key)
        asked = [ToolUse(**vars(use), result=told.get((step, use.id))) for use in reply.tool_calls] if reply else []
        turn_of = row.key.rpartition(":")[2]
        if asked and turn_of.isdigit():  # the keys are those of runner/nodes/agent/tool_loop.py
            earlier = f"{row.superseded}:" if row.superseded else ""
            asked = _with_results(asked, made[f"{earlier}{step}:{int(turn_of) + 1}"])
        task = _ITEM.fullmatch(row.key) or _TASK.search(step)
        yield Exchange(
            number=number,
            node=row.node,
            task=int(task[1]) + 1 if task else None,
            step=step,
            key=row.key,
            attempt=row.attempt,
            superseded=row.superseded is not None,
            model=row.model,
            batched=row.batched,
            prompt=[texts[digest] for digest in row.prompt],
            reply=reply.text if reply else None,
            stop=row.stop,
            tool_calls=asked,
            error=CALL_ERROR.decode(row.error) if row.error else None,
            input_tokens=row.input_tokens or 0,
            output_tokens=row.output_tokens or 0,
            cost_usd=row.cost_usd,
        )


def step_of(key: str) -> str:
    """The key of the step that a call, a tool call or an approval belongs to."""
    return re.split("[:+]", key)[0]


def _with_results(asked: list[ToolUse], made: list[tuple[str, ToolCall]]) -> list[ToolUse]:
    """By the model's id, or by the one that the loop gave a call whose own could not be used."""

    def with_result(place: int, use: ToolUse) -> ToolUse:
        ending = re.compile(rf":({re.escape(use.id)}|t\d{{4}}c{place:03})$")
        call = next((call for key, call in made if ending.search(key)), None)
        return replace(use, result=call.result if call else None, failed=bool(call and call.failed))

    return [with_result(*pair) for pair in enumerate(asked)]
