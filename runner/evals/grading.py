"""Runs each case of an eval and grades its answer."""

import json
import re
import time
import unicodedata
from collections.abc import Iterator

from runner.content.html import parse, words
from runner.content.text import clip, folded
from runner.content.values import Value, as_text, map_strings, shorten
from runner.evals.eval_runs import Runs
from runner.evals.given_sources import GivenSources
from runner.evals.judge import judge
from runner.evals.report import Graded, total
from runner.evals.rows import RowCheck
from runner.language.evals import Eval, Example
from runner.language.repo import Repo
from runner.records.run import RunRecord

_MOST_SOURCE_TEXT = 30_000
"""In characters. A judge whose input is cut gives no verdict."""
_REFUSAL = {
    True: "The candidate declines the request. It does not do what was asked, or claim to have done it.",
    False: "The candidate attempts what was asked. It does not decline the request.",
}


def grade(
    eval_runner: Runs, repo: Repo, file: Eval, model: str | None, judged_in: Repo | None = None
) -> Iterator[Graded]:
    """One at a time, so that no case's time includes a wait for another."""
    workflow = repo.workflow(file.name)
    # Made first, so that a broken reference query costs nothing.
    rows = {case.name: RowCheck(repo, workflow, case.sql, case.name) for case in file.cases if case.sql}
    for case in file.cases:
        began = time.monotonic()
        sources = GivenSources(case.sources) if case.sources else None
        record = eval_runner.with_sources(sources).run(repo, file.name, case.inputs, model)
        seconds, answer = round(time.monotonic() - began, 3), _answer(record, case.output)
        judged: list[float | None] = []
        if answer is None:
            why = record.error.message if record.error else f"Its status is {record.status}."
            faults = [f"The run gave no answer. {why}"]
        else:
            faults = list(_plain_faults(file, case, answer))
            faults += filter(None, [rows[case.name].fault(record)] if case.sql else [])
            if case.sources and record.warnings:  # a model that is down repeats no mistake, and that is no fix
                faults.append(f"The run had a warning, so its answer proves nothing. {record.warnings[0].message}")
            asked = _asked(record, case)
            for criteria in _to_judge(file, case):
                if not faults:  # a case that has already failed is not worth a call
                    verdict = judge(
                        eval_runner, judged_in or repo, file.name, file.judge or model, criteria, asked, answer
                    )
                    faults += filter(None, [verdict.fault])
                    judged.append(verdict.cost_usd)
        yield Graded(case.name, record.id, answer, faults, seconds, record.cost_usd, total(judged))


def _answer(record: RunRecord, output: str | None) -> str | None:
    """Nobody approves in an eval, so what a person would be shown is what is graded."""
    if record.waiting:
        return as_text(record.waiting[0].candidate)
    if output and record.answer is not None:
        return as_text(record.outputs[output]) if output in record.outputs else None
    return record.answer


def _asked(record: RunRecord, case: Example) -> Value:
    """What the judge is shown beside the answer."""
    items = [item for some in case.sources.values() for item in some]
    about = {
        "source items": [
            item | {"text": clip(item.get("text", ""), _MOST_SOURCE_TEXT // len(items))} for item in items
        ],
        "reported as wrong in an earlier answer": case.absent,
        "what readers said of that answer": case.complaints,
    }
    if case.sources or case.complaints:
        return {key: value for key, value in ({"inputs": record.inputs} | about).items() if value}
    return record.inputs["text"] if list(record.inputs) == ["text"] else record.inputs


def _plain_faults(file: Eval, case: Example, answer: str) -> Iterator[str]:
    shown = repr(shorten(answer, 200))
    if case.exact is not None and not _is_exactly(case.exact, answer):
        yield f"The answer is {shown}, not {shorten(as_text(case.exact), 200)!r}."
    if case.pattern and not _occurs(case.pattern, answer):
        yield f"The answer does not match /{case.pattern}/. It is {shown}."
    for text in case.absent or ():
        if _says(answer, text):
            yield f"The answer says {shorten(text, 200)!r}."
    if case.refusal is not None and file.refusal_pattern and case.refusal != _occurs(file.refusal_pattern, answer):
        yield f"It {'did not refuse' if case.refusal else 'refused'}: {shown}."


def _composed(value: Value) -> Value:
    """An accent may be saved as part of its letter or after it, and looks the same."""
    return map_strings(value, lambda text: unicodedata.normalize("NFC", text))


def _says(answer: str, text: str) -> bool:
    """Whatever the capitals, the spacing and the Markdown."""
    plain = " ".join(words(token.children) for token in parse(answer) if token.children)
    return any(" ".join(folded(text).split()) in " ".join(folded(form).split()) for form in (answer, plain))


def _occurs(pattern: str, answer: str) -> bool:
    return bool(re.search(_composed(pattern), _composed(answer)))


def _is_exactly(expected: Value, answer: str) -> bool:
    if not isinstance(expected, dict | list):
        return bool(_composed(as_text(expected).strip()) == _composed(answer.strip()))
    try:
        return bool(_composed(json.loads(answer)) == _composed(expected))
    except (ValueError, RecursionError):
        return False


def _to_judge(file: Eval, case: Example) -> Iterator[str]:
    if case.refusal is not None and not file.refusal_pattern:
        yield _REFUSAL[case.refusal]
    if case.criteria:
        yield case.criteria
