"""Asks for one item's summary, checks it, and has it revised once."""

import re
from typing import NamedTuple

from langchain_core.messages import AIMessage, BaseMessage

from runner.content.items import Item, checked_text
from runner.content.values import shorten
from runner.engine.context import Visit
from runner.faithfulness.check import unsupported
from runner.faithfulness.prose import sentences_of
from runner.models import tokens
from runner.models.gateway import call_model, model_of
from runner.models.prompts import as_data, render_for_model, system_message, user_message, without_echo
from runner.models.replies import stop_of
from runner.nodes.summarise.lead import count_words, sentences_within
from runner.nodes.summarise.spec import DRAFTS, Summarise

_ROLE = (
    "You summarise a text in at most {words} words. Say only what it says, and keep its names, numbers and dates as it "
    "writes them. Use its language unless you are asked for another. Reply with the summary alone, with no Markdown."
)
_LONGEST_FOR_A_SMALL_MODEL = 900
_PREAMBLE = re.compile(r"(?is)\A\s*(<think>.*?</think>\s*)?(\**(here(['’]s| is) [^:\n]{0,60}|summary)\**:\**)?")
_IN_QUOTES = re.compile(r'\A["“]([^"“”]*)["”]\Z')  # a whole reply in quotation marks is no quotation
_REFUSAL = re.compile(r"(?i)(I['’]m |I am )?sorry\b|I (cannot|can['’]t|won['’]t|am unable|apologi[sz]e)\b|As an AI\b")


class Draft(NamedTuple):
    text: str
    fault: str = ""
    """Why it cannot be used."""


def draft_summary(node: Summarise, visit: Visit, item: Item, alike: int = 1) -> Draft:
    """`alike` items are summarised with the same instructions."""
    messages, source = _request(node, visit, item), checked_text(item)
    for _ in range(DRAFTS):
        # Cut here, since showing only the start of a long article is no cause for the gateway's warning.
        reply = call_model(visit, node, tokens.fit(messages, (), None, node.max_input_tokens) or messages, alike=alike)
        summary = " ".join(_PREAMBLE.sub("", without_echo(reply.text)).split())
        summary = _IN_QUOTES.sub(r"\1", summary)
        if summary and stop_of(reply) == "cut":  # half a sentence may say what the whole one would not
            summary = " ".join(list(sentences_of(summary))[:-1])
        summary = sentences_within(summary, node.words) or summary
        if not (faults := " ".join(_faults(node, visit, summary, source))):
            return Draft(summary)
        request = f"That summary cannot be used. {faults} Write it again, with only what the text says."
        messages = [*messages, AIMessage(summary or "(nothing)"), user_message(request)]
    return Draft("", f"Its summary failed the check twice. {faults}")


def _request(node: Summarise, visit: Visit, item: Item) -> list[BaseMessage]:
    more = render_for_model(visit, node.instructions)
    system = system_message(visit, role=_ROLE.format(words=node.words), context=more)
    if visit.run.script is None and model_of(visit, node).kind.needs_reminding:
        # A small model bends a story to fit its headline, loses the thread of a long one, and copies what it read last.
        text = as_data(shorten(item["text"], max(_LONGEST_FOR_A_SMALL_MODEL, node.words * 12)))
        return [*system, user_message(f"{text}\nShorten this to its main sentence, in its own words. {more}")]
    return [*system, user_message(as_data(f"{item['title']}\n\n{item['text']}"))]


def _faults(node: Summarise, visit: Visit, summary: str, source: str) -> list[str]:
    if not summary or ((refusal := _REFUSAL.match(summary)) and refusal[0] not in source):
        return ["It is not a summary."]
    if (words := count_words(summary)) > node.words:
        return [f"It has {words} words, and may have at most {node.words}."]
    return unsupported(node.check, summary, source, visit)
