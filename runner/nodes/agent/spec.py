import math
from dataclasses import replace

from runner.kinds.data_types import STRING, DataType, Incoming, from_schema
from runner.kinds.effects import Effects
from runner.kinds.fields import FLAG, JSON_SCHEMA, NAME, TEXT, Schema, declare, integer, list_of
from runner.kinds.node import ASKS, FEEDBACK, IN, SKILLS, Given, ModelNode


class Agent(ModelNode):
    """Asks a model, which may call tools before it answers.

    The model is sent the `instructions`, then the `skills`, then the `prompt`. It sees nothing else of the run. When a
    draft comes back by `feedback`, the model sees its input, its last reply and the note.

    A reply that does not fit `output_schema` is asked for once more, and then the node fails. An empty or filtered
    reply fails the node. Plain text that was cut off at `max_tokens` goes on, with a warning.

    If a tool cannot start, the node fails before any model call. Any other error of a tool goes to the model as the
    call's result. The node fails if one tool times out, crashes or loses its connection in three turns in a row.

    The tool calls of one reply run at the same time. After a retry or a crash, finished calls are not made again, but a
    call that was under way is.

    If a tool has `approval`, the person is asked about its calls one by one, and calls to other tools do not wait. An
    edit is a JSON object that must fit the tool's parameters. If a crash interrupts an approved call, the model is told
    that it may have taken effect. A test gives the person's answers under `approvals`, by the agent's name.

    With `history`, earlier turns are kept and sent without what a `memory` node recalled for them.
    """

    type = "agent"
    ins = (IN, FEEDBACK)
    can_work = True
    passes_text_on = False
    example = "{type: agent, instructions: Summarise this in two sentences.}"

    instructions: str = declare(TEXT, "What the model is to do.", "template", default="")
    prompt: str | None = declare(
        TEXT, "The message that the model answers. By default it is the incoming value.", "template", default=None
    )
    skills: tuple[str, ...] = declare(
        SKILLS, "Markdown files of rules that are added to the instructions.", "file", "skill", default=[]
    )
    tools: tuple[str, ...] = declare(
        list_of(NAME), "The tools that it may call, by their names under the workflow's `tools`.", "tool", default=[]
    )
    output_schema: Schema | None = declare(JSON_SCHEMA, "A JSON Schema that the reply must fit.", default=None)
    max_turns: int = declare(
        integer(1, 1000),
        "The most replies while it uses tools. The node fails if the last one still calls a tool.",
        default=8,
    )
    history: bool = declare(
        FLAG, "Whether the model also sees its earlier turns in runs with the same `--thread`.", default=False
    )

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
