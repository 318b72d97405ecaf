"""The stories behind a brief, and which of them the other side lacks."""

from collections.abc import Iterator, Sequence

from runner.content.items import Item, is_items, item_handle, page_of
from runner.language.graph import reach
from runner.language.mounts import mounted
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.proof.trials import Trial


def stories_of(repo: Repo, trial: Trial, end: str) -> list[Item]:
    """The last lists of items on the ways to the node `end`, whatever a model then made of them."""
    outputs = trial.record.outputs
    passed = {step.node for step in trial.steps if step.port or step.tasks or step.shown}

    def before(workflow: Workflow, path: str, ends: list[str]) -> Iterator[Item]:
        found: dict[str, list[Item]] = {}

        def further(name: str) -> list[str]:
            if is_items(value := outputs.get(path + name)):
                found[name] = value
            elif workflow.nodes[name].is_mount:
                child = mounted(repo, workflow, name)
                last = [one for one in child.nodes if not child.graph.leaving[one] and f"{path}{name}/{one}" in passed]
                found[name] = list(before(child, f"{path}{name}/", last))
            sources = [] if found.get(name) else [edge.source for edge in workflow.graph.feeds(name)]
            return [source for source in sources if path + source in passed]

        reach(ends, further)
        yield from (item for name in workflow.nodes for item in found.get(name, ()))

    workflow = repo.workflow(trial.record.workflow)
    return list({item_handle(item): item for item in before(workflow, "", [end.partition("/")[0]])}.values())


def missing_from(others: Sequence[Item], stories: Sequence[Item]) -> list[Item]:
    """A story that another of its reports now stands for is the same story."""
    known = {mark for other in others for mark in _marks(other)}
    return [story for story in stories if known.isdisjoint(_marks(story))]


def _marks(item: Item) -> Iterator[tuple[str, str]]:
    """Not a link alone, since all of a feed's items may share one."""
    yield str(item["id"]), str(item["title"])
    links = item.get("links")
    if isinstance(links, list) and len(links) > 1:
        urls = [link.get("url") for link in links if isinstance(link, dict)]
        yield from (("merged", page_of(url)) for url in urls if isinstance(url, str))


def checks_of(trial: Trial) -> tuple[int, int]:
    """How many summaries passed their check, and how many items were quoted in place of one."""
    lists = [step.value for step in trial.steps if step.kind == "summarise" and is_items(step.value)]
    checked = list({item_handle(item): item["checked"] for items in lists for item in items}.values())
    return checked.count("passed"), checked.count("quoted")
