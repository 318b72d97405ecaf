"""The pages for the files that a repo holds."""

from runner.kinds.fields import Declared
from runner.language.replies import Reply
from runner.language.schemas import FILES
from runner.runs import batches
from scripts.reference.docstrings import below_summary, own
from scripts.reference.field_tables import NOTATION, FieldTables
from scripts.reference.markdown import page

_ORIGIN = "the declarations that lint checks files against"


def settings() -> str:
    return _page("Settings file", FILES["settings"], "The file is `cronograph.yaml`, at the root of the repo.")


def workflow() -> str:
    place = "The file is `workflows/NAME.yaml`, or `workflows/NAME/workflow.yaml` if it has files beside it."
    return _page("Workflow file", FILES["workflow"], place)


def schedule() -> str:
    place = "The file is `schedules/NAME.yaml`."
    return _page("Schedule file", FILES["schedule"], place, "## Batches", below_summary(batches))


def tests() -> str:
    place = "The file is `workflows/NAME.{0}.yaml`, or `{0}.yaml` in the workflow's own folder."
    script = "The file that `--script` names maps each node's name to a reply, or to a list of replies in order."
    blocks = [NOTATION]
    tables = FieldTables()
    replies = tables.named(Reply, "replies", 3)
    blocks += ["## Test file", place.format("tests"), own(FILES["tests"]), *tables.of(FILES["tests"], 3)]
    blocks += ["## Replies", script, "A case's `replies` are written in the same way.", own(Reply), *replies]
    blocks += ["## Eval file", place.format("eval"), own(FILES["eval"]), *tables.of(FILES["eval"], 3, "eval")]
    return page("Test, reply and eval files", _ORIGIN, blocks)


def _page(title: str, file: type[Declared], place: str, *more: str) -> str:
    return page(title, _ORIGIN, [own(file), f"{place} {NOTATION}", "## Fields", *FieldTables().of(file, 2), *more])
