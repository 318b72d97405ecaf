"""Where a schedule delivers its answer. Each target is named by its one required key."""

from dataclasses import dataclass
from typing import ClassVar

from runner.kinds.fields import NAME, WORDS, Declared, choice, declare, keyed_by_first_field, one_or_more


@dataclass(frozen=True, kw_only=True)
class Target(Declared):
    key: ClassVar[str]

    name: str | None = declare(WORDS, "What records call it. Default: its kind and position.", default=None)
    output: str | None = declare(NAME, "The output node to send. Default: the answer.", default=None)
    when: tuple[str, ...] = declare(
        one_or_more(choice("succeeded", "degraded", "empty")),
        "The results that are sent.",
        default=["succeeded", "degraded"],
    )


@dataclass(frozen=True, kw_only=True)
class File(Target):
    """A file, replaced atomically."""

    key = "file"

    file: str = declare(WORDS, "A relative path lands under `out/` in the state folder.", "template")


TARGETS: dict[str, type[Target]] = {target.key: target for target in (File,)}
TARGET = keyed_by_first_field(*TARGETS.values())
