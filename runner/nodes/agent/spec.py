import math
from dataclasses import replace

from runner.kinds.data_types import STRING, DataType, Incoming, from_schema
from runner.kinds.effects import Effects
from runner.kinds.fields import FLAG, JSON_SCHEMA, NAME, TEXT, Schema, declare, integer, list_of
from runner.kinds.node import ASKS, FEEDBACK, IN, SKILLS, Given, ModelNode


class Agent(ModelNode):
    """A model, with a tool loop if it has tools. When revised it sees its input, its last reply and the note."""

    type = "agent"
    ins = (IN, FEEDBACK)
    can_work = True
    passes_text_on = False
    example = "{type: agent, instructions: Summarise this in two sentences.}"

    instructions: str = declare(TEXT, "The agent's role.", "template", default="")
    prompt: str | None = declare(TEXT, "The message it answers. Default: the incoming value.", "template", default=None)
    skills: tuple[str, ...] = declare(SKILLS, "Markdown files of rules to follow.", "file", "skill", default=[])
    tools: tuple[str, ...] = declare(
        list_of(NAME), "Names from the workflow's `tools` that it may use.", "tool", default=[]
    )
    output_schema: Schema | None = declare(JSON_SCHEMA, "A JSON Schema that the reply must fit.", default=None)
    max_turns: int = declare(integer(1, 1000), "The most model calls in its tool loop.", default=8)
    history: bool = declare(FLAG, "Show it its earlier turns on the same `--thread`.", default=False)

    def max_calls(self) -> int:
        return (self.max_turns if self.tools else 1) + (ASKS - 1 if self.output_schema is not None else 0)

    def most_items(self, port: str, given: Given) -> float:
        schema = self.output_schema or {}
        return float(schema.get("maxItems", math.inf)) if schema.get("type") == "array" else math.inf

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return STRING if self.output_schema is None else replace(from_schema(self.output_schema), binds_edits=True)

    def effects(self) -> Effects:
        return Effects(steerable=True)

    def reads_value(self) -> bool:
        return self.prompt is None
