from runner.content.items import Item, make_item
from runner.content.values import dollars, shorten
from runner.core.times import parse_time
from runner.records.reading import Reading
from runner.records.run import RunRecord
from runner.sources.context import Context
from runner.sources.runs.spec import Runs
from runner.sources.text import MAX_TITLE

MAX_RUNS = 1_000
"""Limit: A `runs` source reads the newest {} runs."""


def read(source: Runs, context: Context) -> Reading:
    records = context.surroundings.past_runs(source.runs, context.since, MAX_RUNS)
    return Reading([_item(record, source.name or "runs") for record in records])


def _item(record: RunRecord, source: str) -> Item:
    cost = "cost unknown" if record.cost_usd is None else dollars(record.cost_usd)
    why = record.error.message if record.error else record.reason
    title = f"{record.schedule or record.workflow} {record.status}, {cost}" + (f": {why}" if why else "")
    when = record.finished or record.started or record.due
    return make_item(
        id=record.id,
        title=shorten(title, MAX_TITLE),
        source=source,
        published=parse_time(when) if when else None,
        text=record.answer or "",
    ) | {
        "status": record.status,
        "schedule": record.schedule,
        "workflow": record.workflow,
        "cost_usd": record.cost_usd,
        "tokens": record.input_tokens + record.output_tokens,
    }
