"""A team's plugin, with a kind of each group. The module itself is the lint rule."""

import contextlib

from runner.plugins import (
    DURATION,
    FLAG,
    TEXT,
    Message,
    ModelNode,
    Node,
    Operation,
    Outcome,
    Port,
    Problem,
    Provider,
    Reading,
    RunError,
    Source,
    Target,
    Tool,
    ToolError,
    Undelivered,
    as_text,
    ask,
    choice,
    declare,
    download,
    expand,
    integer,
    list_of,
    make_item,
    mapping_of,
)

STAGE = "warning"


def check(file, context):
    if file.data.get("description", "").isupper():
        yield Problem(("description",), "The description shouts.", "Use small letters.")


class Length(Node):
    """Sends the value out by `short` or `long`."""

    type = "length"
    ins = (Port("in", "value"),)
    outs = (Port("short", "same"), Port("long", "same"))

    most: int = declare(integer(1), "The most that is short.", default=100)
    unit: str = declare(choice("words", "lines"), "What is counted.", default="words")
    strict: bool = declare(FLAG, "Fail on an empty value.", default=False)
    patience: int = declare(DURATION, "Warn if less time than this is left.", default="1s")
    ignore: tuple = declare(list_of(TEXT), "Words that do not count.", default=[])

    def captions(self):
        yield f"short up to {self.most} {self.unit}"

    def faults(self):
        if self.ignore and self.unit == "lines":
            yield ("ignore",), "Lines cannot be ignored.", "Count words."

    def run(self, visit):
        parts = as_text(visit.value).split(None if self.unit == "words" else "\n")
        if self.strict and not parts:
            raise RunError("input", "There is nothing to count.", "Give some text.", transient=False)
        if visit.deadline.remaining < self.patience:
            visit.warn("Time is short.")
        port = "short" if len([part for part in parts if part not in self.ignore]) <= self.most else "long"
        return Outcome(port=port, value=visit.value, decisions=[port])


class Translate(ModelNode):
    """Has a model translate the value."""

    type = "translate"

    into: str = declare(TEXT, "The language.", "template")

    def max_calls(self):
        return 1

    def run(self, visit):
        return Outcome(value=ask(self, visit, f"Translate into {visit.render(self.into)}."))


class Checklist(Source):
    """The open tasks of a Markdown checklist."""

    key = "checklist"

    checklist: str = declare(TEXT, "A URL, or a path in the repo.", "url", "file")
    headers: dict = declare(mapping_of(TEXT), "HTTP headers to send.", "credential", default={})

    def read(self, context):
        lines = download(self.checklist, context, self.headers).splitlines()
        tasks = [line.removeprefix("- [ ] ") for line in lines if line.startswith("- [ ] ")]
        warnings = [] if context.since is None else ["Tasks have no dates."]
        return Reading([make_item(id=task, title=task, source=self.name) for task in tasks], None, warnings)


class Till(Tool):
    """Refunds an order."""

    type = "till"
    outside = True

    @contextlib.contextmanager
    def offer(self, name, visit):
        def refund(arguments, deadline):
            if arguments["order"] < 1:
                raise ToolError("There is no such order.")
            return f"Refunded order {arguments['order']}."

        parameters = {"type": "object", "properties": {"order": {"type": "integer"}}, "required": ["order"]}
        yield [Operation(name, "Refund an order.", parameters, refund)]


class Board(Target):
    """Adds the message to a file."""

    key = "board"

    board: str = declare(TEXT, "The file. Write it as `${NAME}`.", "credential")

    def send(self, message: Message):
        try:
            with open(expand(self.board), "a") as file:  # noqa: PTH123
                file.write(f"{message.key}\n{message.title}\n{message.text}\n")
        except OSError as error:
            raise Undelivered("The board is not up.", "Put it up.") from error


class Parrot(Provider):
    name = "parrot"
    free = True

    def chat_model(self, model, **options):
        from langchain_core.language_models import FakeListChatModel

        return FakeListChatModel(responses=[f"{model} in {options['max_tokens']} tokens"])
