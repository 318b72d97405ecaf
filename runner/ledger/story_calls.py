"""Which calls wrote each story of a run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from runner.content.items import Item, checked_text, is_item, is_items
from runner.content.values import Value, as_text
from runner.records.messages import Exchange, Story
from runner.records.steps import Step


def stories_of(steps: Sequence[Step], calls: Sequence[Exchange]) -> list[Story]:
    """Those of each `summarise`, and then the items that a map gave to a model."""
    of_item: dict[tuple[str, int | None], list[Exchange]] = defaultdict(list)
    under: dict[str, list[Exchange]] = defaultdict(list)
    for call in (call for call in calls if not call.superseded):
        of_item[call.step, call.task].append(call)
        parts = call.step.split("/")
        for depth in range(1, len(parts) + 1):
            under["/".join(parts[:depth])].append(call)
    summarised = [story for step in steps if step.kind == "summarise" for story in _summarised(step, of_item)]
    taken = {number for story in summarised for number in story.calls}
    mapped = [
        _mapped(step, task, item, result, under[key])
        for step, key, task, item, result in _tasks(steps)
        if under[key] and taken.isdisjoint(call.number for call in under[key])
    ]
    return summarised + mapped


def _summarised(step: Step, of_item: dict[tuple[str, int | None], list[Exchange]]) -> Iterator[Story]:
    for task, item in enumerate(step.value if is_items(step.value) else (), 1):
        own = of_item[step.key, task]
        # A judge has instructions of its own.
        drafts = [one for one in own if one.reply is not None and one.prompt[0] == own[0].prompt[0]]
        writer = drafts[-1] if drafts and item["checked"] == "passed" else None
        yield _story(step, task, item, own, writer)


def _tasks(steps: Sequence[Step]) -> Iterator[tuple[Step, str, int, Item, Value]]:
    """Each with the key that its calls are under, its number, its item and its result."""
    by_key = {step.key: step for step in steps}
    for step in sorted(steps, key=lambda step: (step.node, step.position)):
        if step.origin and step.shown and (fan_out := by_key.get(step.origin[0])):
            if is_item(item := fan_out.tasks[step.origin[1]][1]):
                yield step, step.key, step.origin[1] + 1, item, step.value
        elif step.kind == "map" and step.kept:
            # A body keeps only the tasks that had a result, and it lists them in order.
            inside = (
                one.scope.removeprefix(f"{step.key}#")[:-1] for one in steps if one.kind == "output" and one.shown
            )
            numbers = sorted({int(task) for task in inside if task.isdigit()})
            for number, (item, result) in zip(numbers, step.kept, strict=False):
                if is_item(item):
                    yield step, f"{step.key}#{number}", number + 1, item, result


def _mapped(step: Step, task: int, item: Item, result: Value, calls: list[Exchange]) -> Story:
    text, replied = as_text(result), [call for call in reversed(calls) if call.reply and call.reply.strip()]
    writer = next((call for call in replied if (call.reply or "").strip() in text), replied[0] if replied else None)
    return _story(step, task, item | {"summary": text, "checked": None, "quoted_because": None}, calls, writer)


def _story(step: Step, task: int, item: Item, calls: list[Exchange], writer: Exchange | None) -> Story:
    return Story(
        node=step.node,
        step=step.key,
        task=task,
        title=item["title"],
        url=item["url"],
        source=item["source"],
        summary=item["summary"],
        checked=item["checked"],
        quoted_because=item.get("quoted_because"),
        source_text=checked_text(item),
        calls=[call.number for call in calls],
        written_by=writer.number if writer else None,
    )
