"""What the top level of every kind of file shares."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from runner.kinds.fields import Declared, KeyPath, Role, Schema, choice, declare
from runner.language.document import Document
from runner.language.validation import Problem

_NOWHERE = Document(Path(), "", {})


class File(Declared):
    name: str = ""
    document: Document = _NOWHERE

    version: int = declare(choice(1), "The format's version.", default=1)

    @classmethod
    def schema(cls) -> Schema:
        return super().schema() | {"patternProperties": {"^x-": {"description": "Ignored. A place for anchors."}}}

    @classmethod
    def for_editors(cls, schema: Schema) -> Schema:
        """The schema as it is published."""
        return schema

    @classmethod
    def of(cls, name: str, document: Document) -> Self:
        """From a document that fits the schema."""
        return cls.build(document.data or {}, name=name, document=document)

    @functools.cached_property
    def marked(self) -> dict[Role, list[tuple[KeyPath, str]]]:
        """The file's strings by what they mean."""
        found: dict[Role, list[tuple[KeyPath, str]]] = defaultdict(list)
        for roles, at, text in self.strings():
            for role in roles:
                found[role].append((at, text))
        return found

    def problems(self) -> Iterator[Problem]:
        """What is wrong with the fields in a way that the schema cannot say."""
        return iter(())

    @property
    def folder(self) -> Path:
        return self.document.path.parent

    @property
    def data(self) -> dict[str, Any]:
        return self.document.data or {}
