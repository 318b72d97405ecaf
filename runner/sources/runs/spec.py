from runner.kinds.data_types import ITEM, UNKNOWN, DataType
from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, Declared, Type, choice, declare, one_or_more, or_template, record
from runner.kinds.source import Source

_FINISHED = choice("succeeded", "degraded", "empty", "failed", "cancelled", "skipped")


class RunFilter(Declared):
    schedule: str | None = declare(WORDS, "Only this schedule's runs.", "template", default=None)
    workflow: str | None = declare(
        WORDS, "Only this workflow's runs, including those started by hand.", "template", default=None
    )
    status: tuple[str, ...] | None = declare(
        or_template(one_or_more(_FINISHED)),
        "Only runs that ended with one of these statuses.",
        "template",
        default=None,
    )


class Runs(Source):
    """Reads Cronograph's own past runs, by default the scheduled ones that have finished.

    An item's `title` gives the run's name, status and cost, and its `text` is the run's answer.
    """

    key = "runs"
    is_repeatable = True
    example = "{runs: {status: failed}}"

    runs: RunFilter = declare(
        Type({**record(RunFilter).schema, "type": ["object", "null"]}, lambda data: RunFilter.build(data or {})),
        "Which runs to read, by any of `schedule`, `workflow` and `status`.",
    )

    def item_type(self) -> DataType:
        return ITEM.with_fields(status=UNKNOWN, schedule=UNKNOWN, workflow=UNKNOWN, cost_usd=UNKNOWN, tokens=UNKNOWN)

    def effects(self) -> Effects:
        return Effects(private_data=True)
