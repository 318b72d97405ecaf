"""What all the sources that a `fetch` reads share."""

from typing import TYPE_CHECKING, Any, ClassVar, cast

from runner.kinds.data_types import OPEN_ITEM, DataType
from runner.kinds.effects import Effects
from runner.kinds.fields import TEXT, declare, mapping_of
from runner.kinds.variants import Keyed, one_of

if TYPE_CHECKING:
    from runner.kinds.node import Faults
    from runner.records.reading import Reading

SOURCE = one_of("sources")


class Source(Keyed):
    """The base of a source that a `fetch` can read.

    Set `key`, and declare a required field of that name. Write `read(context)`, which returns a `Reading`. The source's
    templates and secrets are already filled in, and `context.since` is the oldest time that is wanted, or None.
    """

    many: ClassVar[bool] = False
    """Whether it stands for any number of sources, each with its own `limit`."""
    lists_stories: ClassVar[bool] = False
    """Whether its items link to pages of their own, and are known by id, link, title and date together."""
    is_repeatable: ClassVar[bool] = False
    """Whether, with a path for its address, it gives the same on every machine. A test then needs no stand-in."""
    counted_as: ClassVar[str] = ""
    """`row` or `event` where the items are one whole answer, so that a `limit` that cuts it short is a warning."""

    name: str = declare(TEXT, "What items and warnings call this source.", "template", default="")
    wanted: int = 1
    """How many items are worth reading. A run sets it to the fetch's `limit`."""

    def faults(self) -> "Faults":
        """What is wrong with the fields in a way that a schema cannot say: key path, message and hint."""
        return iter(())

    def read(self, context: Any) -> "Reading":
        return cast("Reading", self.behaviour().read(self, context))

    def item_type(self) -> DataType:
        return OPEN_ITEM

    def effects(self) -> Effects:
        return Effects()


class WebSource(Source):
    headers: dict[str, str] = declare(
        mapping_of(TEXT), "HTTP headers to send. Write a secret as `${NAME}`.", "template", "credential", default={}
    )

    def effects(self) -> Effects:
        return Effects(outside_text=True)
