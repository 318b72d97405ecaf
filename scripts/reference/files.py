"""The pages for the files that a repo holds."""

from pathlib import Path

import yaml

from runner.kinds.fields import Declared
from runner.language.replies import Reply
from runner.language.schemas import FILES
from runner.runs import batches
from scripts.reference.docstrings import below_summary, with_topics
from scripts.reference.field_tables import FieldTables, notation
from scripts.reference.markdown import file_example, page

_ORIGIN = "the declarations that lint checks files against"
_EXAMPLES = yaml.safe_load(Path(__file__).with_name("file_examples.yaml").read_bytes())


def settings() -> str:
    return _page("Settings file", FILES["settings"], "cronograph.yaml")


def workflow() -> str:
    return _page("Workflow file", FILES["workflow"], "workflows/note.yaml")


def schedule() -> str:
    return _page("Schedule file", FILES["schedule"], "schedules/daily.yaml", "## Batches", below_summary(batches))


def tests() -> str:
    tables = FieldTables()
    replies = tables.named(Reply, "replies", 3)
    blocks = [
        *("## Test file", *_file(FILES["tests"], "workflows/note.tests.yaml", tables.of(FILES["tests"], 3), 3)),
        *("## Replies", *_file(Reply, "replies.yaml", replies, 3)),
        *("## Eval file", *_file(FILES["eval"], "workflows/note.eval.yaml", tables.of(FILES["eval"], 3, "eval"), 3)),
    ]
    opening = f"The examples are for [this workflow](workflow.md). {notation(blocks)}"
    return page("Test, reply and eval files", _ORIGIN, [opening, *blocks])


def _page(title: str, file: type[Declared], example: str, *more: str) -> str:
    fields = FieldTables().of(file, 3)
    return page(title, _ORIGIN, [*_file(file, example, ["## Fields", notation(fields), *fields], 2), *more])


def _file(file: type[Declared], example: str, fields: list[str], level: int) -> list[str]:
    summary, details, topics = with_topics(file, level)
    return [summary, file_example(example, _EXAMPLES[example]), details, *fields, topics]
