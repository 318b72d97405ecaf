"""The tables as they are today. A change here needs a migration, and a test compares the two."""

from typing import Any

import sqlalchemy as sa

from runner.ledger.columns import Instant, Json, Names, Prose

metadata = sa.MetaData()
_SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")
UNSUMMED = sa.text("summed IS NULL AND answered")
_STEP_NAMES = ("key", "node", "kind", "scope", "port", "origin", "received", "noted_by", "decisions", "redo")


def _run_id(*, primary_key: bool = False) -> sa.Column[str]:
    return sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id"), primary_key=primary_key, nullable=False)


def _required(name: str, type: Any, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, type, nullable=False, default=default)


runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _required("workflow", sa.Text),
    sa.Column("schedule", sa.Text),
    _required("trigger", sa.Text),
    sa.Column("thread", Prose),
    _required("inputs", Json, dict),
    _required("attempt", sa.Integer, 1),
    sa.Column("due", Instant),
    _required("created", Instant),
    sa.Column("started", Instant),
    sa.Column("finished", Instant),
    sa.Column("commit", sa.Text),
    _required("dirty", sa.Boolean, False),
    sa.Column("pin", Names),  # where its files and their history are found again
    sa.Column("snapshot", sa.Text),
    sa.Column("alert", Names),  # its schedule's alert targets, which outlive the schedule
    sa.Column("model", sa.Text),  # what replaced every model, if anything did
    _required("status", sa.Text),
    sa.Column("reason", sa.Text),
    sa.Column("answer", Prose),
    sa.Column("output", sa.Text),
    sa.Column("error", Json(("node", "kind"))),
    _required("warnings", Json, list),
    _required("known_cost_usd", sa.Double, 0.0),
    _required("unpriced_calls", sa.Integer, 0),
    _required("unanswered_calls", sa.Integer, 0),
    _required("input_tokens", sa.BigInteger, 0),
    _required("output_tokens", sa.BigInteger, 0),
    sa.Column("reasoning_tokens", sa.BigInteger, nullable=False, server_default="0"),
    _required("epoch", sa.Integer, 0),  # counts claims; only the holder of the latest may write
    sa.Column("owner", sa.Text),  # the process that runs it itself; null when the daemon's queue has it
    sa.Column("heartbeat", Instant),
    sa.Column("job", sa.Text),  # the one job in the daemons' queue that may carry it
    sa.Column("worker", sa.Text),
    sa.Column("not_before", Instant),
    _required("pruned", sa.Boolean, False),
    sa.Column("brief", Prose),  # what it wrote for delivery, which may be nothing; null if format 1 ended it
    sa.Column("given_inputs", Json),  # the inputs that its trigger gave in place of the schedule's
    sa.Column("labels", Names),  # its schedule's, as they were then
    sa.Column("outside_inputs", Names),  # the names of the inputs that hold an event's text
    sa.Column("event_key", sa.Text),  # the same for each repeat of the event that started it
    sa.Column("unannounced", sa.Boolean),  # it has ended, and the schedules that follow its own have not been told
    sa.Column("deliver_within", sa.BigInteger),  # its schedule's `deliver_by`, in seconds
    sa.Column("deadline_open", sa.Boolean),  # it is not yet known whether it is late
    sa.Index("runs_to_judge", "deadline_open"),
    sa.Index("runs_one_per_event", "schedule", "event_key", unique=True),
    sa.Index("runs_to_announce", "unannounced", "finished"),
    sa.UniqueConstraint("schedule", "due", name="runs_one_per_slot"),
    sa.Index("runs_by_created", "created"),
    sa.Index("runs_by_schedule", "schedule", "created"),
    sa.Index("runs_by_workflow", "workflow", "created"),
    sa.Index("runs_by_status", "status", "created"),
    sa.Index("runs_by_schedule_and_status", "schedule", "status", "created"),
    sa.Index("runs_to_prune", "pruned", "finished"),
    sa.Index("runs_by_snapshot", "snapshot"),
)

steps = sa.Table(
    "steps",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _run_id(),
    _required("key", sa.Text),
    _required("step", Json(_STEP_NAMES)),
    sa.UniqueConstraint("run_id", "key", name="steps_one_per_key"),
)

checkpoints = sa.Table(
    "checkpoints",
    metadata,
    _run_id(primary_key=True),
    sa.Column("scope", sa.Text, primary_key=True),
    _required("data", sa.LargeBinary),
)

calls = sa.Table(
    "calls",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _run_id(),
    _required("key", sa.Text),
    _required("node", sa.Text),
    _required("model", sa.Text),
    sa.Column("schedule", sa.Text),
    _required("workflows", sa.Text),  # the run's and each mounted one's above the node, as in /parent/child/
    _required("at", Instant),
    _required("answered", sa.Boolean),  # if not, it is under way or was lost, and its reservation counts as spent
    sa.Column("expires", Instant),  # until when an answer may still come
    _required("reserved_usd", sa.Double, 0.0),
    sa.Column("cost_usd", sa.Double),
    _required("input_tokens", sa.BigInteger, 0),
    _required("output_tokens", sa.BigInteger, 0),
    _required("cached_tokens", sa.BigInteger, 0),
    sa.Column("reasoning_tokens", sa.BigInteger, nullable=False, server_default="0"),
    _required("seconds", sa.Double, 0.0),
    sa.Column("reply", Json),  # kept until the run ends, so that a resume does not pay again
    sa.Column("labels", Names),  # its run's, so that summing by them reads no run's long row
    sa.Column("batch", sa.Text),  # null for a live call
    sa.Column("summed", sa.Boolean),  # it is in `spend_totals` and `spend_runs`; null until then
    # Its migration makes it partial on PostgreSQL too. To say so here would import that dialect for every command.
    sa.Index("calls_to_sum", "id", sqlite_where=UNSUMMED),
    sa.Index("calls_by_run", "run_id", "key"),
    sa.Index("calls_by_time", "at"),
    sa.Index("calls_by_schedule", "schedule", "at"),
)

exchanges = sa.Table(
    "exchanges",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _run_id(),
    _required("call", sa.BigInteger),  # its id in `calls`, which drops a call that failed at no cost
    _required("key", sa.Text),
    _required("node", sa.Text),
    _required("model", sa.Text),
    _required("attempt", sa.Integer),
    sa.Column("superseded", sa.Integer),  # the attempt after which its step was taken again
    _required("batched", sa.Boolean),
    sa.Column("prompt", Names),  # digests in `message_texts`; null if messages were turned off
    sa.Column("reply", Json(("role",))),
    sa.Column("stop", sa.Text),
    sa.Column("error", Json(("kind",))),
    sa.Index("exchanges_by_run", "run_id", "call"),
)

message_texts = sa.Table(
    "message_texts",
    metadata,
    _run_id(primary_key=True),
    sa.Column("digest", sa.Text, primary_key=True),
    _required("message", Json(("role",))),
)

spend_totals = sa.Table(
    "spend_totals",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),  # a digest of the columns up to `node`, which may be null or long
    _required("minutes", sa.Integer),  # a UTC day, or a quarter of an hour
    _required("start", sa.BigInteger),  # times are microseconds, as an Instant stores them
    *(sa.Column(name, sa.Text) for name in ("schedule", "model", "commit", "labels", "workflow", "node")),
    _required("first", sa.BigInteger),  # the time of the earliest call
    _required("calls", sa.BigInteger),
    _required("runs", sa.BigInteger),  # those whose first answered call is among these
    _required("unpriced", sa.BigInteger),
    _required("usd", sa.Double),
    _required("input_tokens", sa.BigInteger),
    _required("output_tokens", sa.BigInteger),
    sa.Index("spend_totals_by_time", "minutes", "start"),
)

spend_runs = sa.Table(
    "spend_runs",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),  # a digest of the next four
    _required("grouping", sa.Text),
    sa.Column("name", sa.Text),
    _required("start", sa.BigInteger),  # a UTC day on which these runs had calls under this name
    _required("previous", sa.BigInteger),  # the last such day before it, or -1, so that no period counts a run twice
    _required("runs", sa.BigInteger),
    sa.Index("spend_runs_by_time", "grouping", "start"),
)

# Its full-text index, `search_index`, is of another kind on each database, so only its migration describes it.
search_terms = sa.Table(
    "search_terms",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _run_id(),
    _required("created", Instant),  # its run's
    sa.Column("titles", Prose),  # a line for each item, in the first of a run's rows
    _required("terms", sa.Text),
    sa.Index("search_terms_by_run", "run_id"),
    sa.Index("search_terms_by_created", "created"),
)

replies = sa.Table(
    "replies",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _run_id(),
    _required("key", sa.Text),
    _required("request", sa.Text),  # a digest of all that the model was sent
    _required("reply", Json),
    sa.UniqueConstraint("run_id", "key", name="replies_one_per_key"),
)

rate_uses = sa.Table(
    "rate_uses",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),  # the order of the queue
    _required("call", sa.Text),
    _required("alias", sa.Text),
    _required("at", Instant),  # on the database's clock: when it last asked, was sent or ended
    _required("waiting", sa.Boolean),
    _required("tokens", sa.BigInteger),
)

batches = sa.Table(
    "batches",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _run_id(),
    _required("attempt", sa.Integer),
    _required("epoch", sa.Integer),  # of the claim that made it
    _required("model", sa.Text),
    _required("access", Json),  # the model as its alias spells it, secrets not filled in
    _required("route", Names),
    _required("call_keys", Names, list),
    _required("status", sa.Text),
    sa.Column("provider_id", sa.Text),
    _required("created", Instant),
    sa.Column("sent", Instant),
    _required("cancel_at", Instant),
    _required("live_at", Instant),  # when its run goes on, whether it has ended or not
    _required("next_look", Instant),
    _required("abandoned", sa.Boolean, False),  # its run has gone on without it
    _required("given_up", sa.Boolean, False),  # its run makes no more batches for this model
    sa.Index("batches_by_run", "run_id"),
    sa.Index("batches_by_status", "status", "next_look"),
)

outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _required("key", sa.Text),  # the idempotency key
    sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id")),  # null for an alert
    sa.Column("schedule", sa.Text),
    _required("target", sa.Text),
    _required("address", Names),  # the target as its file spells it, secrets not filled in
    sa.Column("message", Json),
    _required("status", sa.Text, "pending"),
    _required("attempts", sa.Integer, 0),
    _required("parts_sent", sa.Integer, 0),
    _required("detail", Prose, ""),
    _required("created", Instant),
    _required("next_attempt", Instant),  # once it is sent, when that was
    _required("told_to_wait", sa.Boolean, False),  # the target set `next_attempt`, with Retry-After
    sa.Column("leased_until", Instant),
    sa.Column("leased_by", sa.Text),
    sa.Column("alert", sa.Text),  # its kind, if it is one
    sa.Index("outbox_by_alert", "alert", "created"),
    sa.UniqueConstraint("key", name="outbox_one_per_key"),
    sa.Index("outbox_by_run", "run_id"),
    sa.Index("outbox_by_status", "status", "next_attempt"),
)

seen = sa.Table(
    "seen",
    metadata,
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("handle", sa.Text, primary_key=True),
    _run_id(),
    sa.Column("traits", Json),  # null where the key says all: for a commit, a file, a page, or a row of format 1
    sa.Column("by_id", sa.Text),
    sa.Column("by_link", sa.Text),
    sa.Column("by_title", sa.Text),
    sa.Column("at", Instant),
    sa.Index("seen_by_run", "run_id"),
    sa.Index("seen_by_id", "scope", "by_id"),
    sa.Index("seen_by_link", "scope", "by_link"),
    sa.Index("seen_by_title", "scope", "by_title"),
)

windows = sa.Table(
    "windows",
    metadata,
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("node", sa.Text, primary_key=True),
    sa.Column("source", sa.Text, primary_key=True),
    _required("start", sa.Text),
    _required("readers", Names),  # the runs that read the source and may still deliver
    sa.Column("given", Names),  # by run, the date of each item by its fingerprint
)

schedules = sa.Table(
    "schedules",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("timing", sa.Text),  # what `cursor` was counted under; null while it does not fire
    sa.Column("cursor", Instant),  # every slot up to here has its record
    _required("paused", sa.Boolean, False),
    sa.Column("failure_alerted", Instant),  # null unless a recovery is owed
    sa.Column("empty_since", Instant),
    sa.Column("budget_stop", sa.Text),  # the budget and period in which a call last did not fit
    sa.Column("spend_alerted", sa.Boolean),  # until a run costs the usual again
)

endings = sa.Table(
    "endings",
    metadata,
    sa.Column("follower", sa.Text, primary_key=True),  # a schedule that starts once several others have ended
    sa.Column("schedule", sa.Text, primary_key=True),
    _run_id(),  # the latest of that schedule's to end
    _required("used", sa.Boolean, False),  # the follower has started since
)

tool_calls = sa.Table(
    "tool_calls",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _run_id(),
    _required("key", sa.Text),
    _required("call", Json(("node", "tool"))),
    sa.Index("tool_calls_by_run", "run_id", "key"),
)

requests = sa.Table(
    "requests",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _run_id(),
    _required("place", sa.Text),  # the same in every attempt: see runner/nodes/http/places.py
    _required("step", sa.Text),  # the key of the step that first made it, in `attempt`
    _required("attempt", sa.Integer),
    _required("idempotency_key", sa.Text),
    sa.Column("answered", sa.Text),  # a digest of the request that was answered; null until one is
    sa.Column("reply", Json),  # a list of the one value; null once pruned
    sa.UniqueConstraint("run_id", "place", name="requests_one_per_place"),
    sa.Index("requests_by_step", "run_id", "step"),
)

approvals = sa.Table(
    "approvals",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _run_id(),
    _required("key", sa.Text),
    _required("node", sa.Text),
    sa.Column("question", Json),
    _required("asked", Instant),
    _required("expires", Instant),
    sa.Column("decision", sa.Text),
    sa.Column("note", Prose),
    sa.Column("edit", Json),  # a list of the one value that replaces the candidate
    sa.Column("by", Prose),
    sa.Column("decided", Instant),
    sa.Index("approvals_by_run", "run_id", "key"),
)

memory = sa.Table(
    "memory",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _required("place", sa.Text),  # a digest of the next four, since a scope may be too long to index
    _required("workflow", sa.Text),
    _required("segment", Prose),
    _required("scope", Prose),
    _required("history", sa.Boolean),  # an agent's exchanges on a thread, not a memory node's entry
    _run_id(),
    _required("key", sa.Text),
    _required("at", Instant),
    _required("text", Prose),
    sa.Column("reply", Prose),
    sa.Column("vector", sa.LargeBinary),  # little-endian float16, made when a search first needs it
    sa.Column("outside", sa.Boolean),  # it may hold text from outside sources; null if format 1 stored it
    sa.Column("facts_due", Instant),  # set until its facts are stored: when another run may take that over
    sa.Index("memory_by_place", "place", "id"),
    sa.Index("memory_to_learn", "place", "facts_due"),
)

facts = sa.Table(
    "facts",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    sa.Column("entry", sa.BigInteger, sa.ForeignKey("memory.id"), nullable=False),
    _required("place", sa.Text),
    _required("subject", Prose),
    _required("relation", Prose),
    _required("object", Prose),
    _required("text", Prose),
    _required("subject_key", sa.Text),  # facts that share a key are about one entity
    _required("object_key", sa.Text),
    _required("said", Instant),  # the time of the latest turn that stated it
    _required("at", Instant),  # from `at` until `closed` the ledger held it as current
    _required("valid_from", Instant),  # and from here until `valid_until` it was true
    sa.Column("valid_until", Instant),
    sa.Column("closed", Instant),
    _required("outside", sa.Boolean),
    sa.Column("vector", sa.LargeBinary),
    sa.Index("facts_by_place", "place", "id"),
    sa.Index("facts_by_entry", "entry"),
    sa.Index("facts_by_subject", "place", "subject_key", "id"),
    sa.Index("facts_by_object", "place", "object_key", "id"),
)

snapshots = sa.Table(
    "snapshots",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _required("archive", sa.LargeBinary),
)

deployment = sa.Table(
    "deployment",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),  # there is one row
    sa.Column("commit", sa.Text),  # the last good one, which every daemon runs
    sa.Column("pin", Names),
    sa.Column("snapshot", sa.Text),
    sa.Column("applied", Instant),
    sa.Column("tried_commit", sa.Text),
    sa.Column("tried", Instant),
    sa.Column("rejection", Prose),  # why the commit last tried is not the one applied
    sa.Column("alive", Instant),  # when a daemon last wrote; its row in `workers` goes when it stops
)

environment = sa.Table(
    "environment",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),  # there is one row, or none
    sa.Column("name", sa.Text, nullable=False),  # the environment that the ledger belongs to
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    _required("process", sa.Text),
    sa.Column("url", sa.Text),
    _required("started", Instant),
    _required("heartbeat", Instant),  # on the database's clock, since the machines' own may differ
    _required("timeout", sa.Integer),  # seconds without a heartbeat after which it counts as dead
)

stories = sa.Table(
    "stories",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    _run_id(),
    _required("key", sa.Text),  # of the rank's step
    _required("node", sa.Text),
    _required("kept", Json),  # the sightings that made the cut
    _required("others", Json),
    sa.UniqueConstraint("run_id", "key", name="stories_one_per_key"),
)

actions = sa.Table(
    "actions",
    metadata,
    sa.Column("id", _SERIAL, primary_key=True),
    sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id")),  # it has this or the next
    sa.Column("schedule", sa.Text),
    _required("action", sa.Text),
    _required("by", Prose),
    _required("at", Instant),
    sa.Index("actions_by_run", "run_id"),
    sa.Index("actions_by_schedule", "schedule", "id"),
)

delivered_stories = sa.Table(
    "delivered_stories",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _run_id(),
    _required("output", sa.Text),
    _required("title", Prose),
    sa.Column("url", Prose),
    _required("source", Prose),
    _required("text", Prose),  # its Markdown, as it was delivered
    _required("claim", Prose),  # what that says beyond its title and sources, as plain text
    _required("fetched", Json),  # pairs of a fetch node and an item that the story was written from
    sa.Index("delivered_stories_by_run", "run_id"),
)

marks = sa.Table(
    "marks",
    metadata,
    sa.Column("story_id", sa.Text, sa.ForeignKey("delivered_stories.id"), primary_key=True),
    sa.Column("mark", sa.Text, primary_key=True),
    _required("at", Instant),
    _required("notes", Json),
    sa.Index("marks_by_time", "at"),
)

feedback_key = sa.Table(
    "feedback_key",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),  # there is one row, or none
    _required("key", sa.Text),  # here, so that every daemon accepts the links of every other
)
