"""What the text and the comment both say of a proof."""

from collections.abc import Iterator

from runner.content.values import dollars, plural
from runner.proof.model import EvalProof, Proof, Replayed, Score, Side, Story

_NO_SCORE = {"failed": "failed", "left_out": "left out", "absent": "none"}


def headline(proof: Proof) -> str:
    if not (proof.schedules or proof.evals):
        return "No schedule changes, so there is nothing to replay."
    compared = [run for run in proof.runs if not run.left_out]
    changed, failed = sum(bool(run.changed) for run in compared), sum(run.head.status == "failed" for run in compared)
    said = [f"The result differs in {changed} of {plural(len(compared), 'past run')}."] if compared else []
    said += [f"The head fails in {failed}."] if failed else []
    stopped = sum(run.head.status == "waiting" for run in compared)
    said += [f"In {stopped}, the head ran only as far as an approval."] if stopped else []
    paid = f"This replay cost {dollars(proof.paid_usd)} of at most {dollars(proof.max_cost_usd)}"
    reused = f", and reused {plural(proof.reused_calls, 'call')} at no cost." if proof.reused_calls else "."
    return " ".join([*(said or ["No past run was compared."]), paid + reused])


def left_out(proof: Proof) -> str:
    counts = {"past run": sum(run.left_out for run in proof.runs), "eval": sum(one.left_out for one in proof.evals)}
    what = " and ".join(plural(count, noun) for noun, count in counts.items() if count)
    return what and f"Left out for lack of money: {what}. The next call could have passed the cap. Raise --max-cost."


def when(run: Replayed) -> str:
    return f"{run.slot:%Y-%m-%d %H:%M %Z}"


def verdict(run: Replayed) -> str:
    if run.left_out:
        return "left out for lack of money"
    if run.head.status == "failed":
        return "both fail" if run.base.status == "failed" else "the head fails"
    if run.base.status == "failed":
        return "the base fails, and the head does not"
    if run.base.status == run.head.status == "waiting":
        return "the draft for approval differs" if run.changed else "the same as far as an approval"
    return "the brief differs" if run.changed else "the same"


def figures(run: Replayed) -> dict[str, str]:
    """By heading. A side that did not finish has none."""

    def pair(old: object, new: object) -> str:
        was, now = (str(value) if side.finished else "-" for value, side in ((old, run.base), (new, run.head)))
        return was if was == now else f"{was} → {now}"

    both = run.base.finished and run.head.finished
    return {
        "Stories": f"{len(run.gained)} gained, {len(run.lost)} lost" if both else "-",
        "Checks passed": pair(run.base.passed, run.head.passed),
        "Quoted": pair(run.base.quoted, run.head.quoted),
        "Cost of a run": pair(dollars(run.base.cost_usd), dollars(run.head.cost_usd)),
        "Paid now": dollars(run.base.paid_usd + run.head.paid_usd),
    }


def lines_of(side: Side) -> list[str]:
    no_brief = "(Nothing new.)" if side.status == "empty" else f"(It failed. {side.error})"
    text = no_brief if side.brief is None else side.brief
    return text.strip("\n").expandtabs(4).splitlines()


def stories(run: Replayed) -> list[str]:
    def line(story: Story) -> str:
        return f"{story.title} ({story.source})"

    return [*(f"+ Gained: {line(one)}" for one in run.gained), *(f"- Lost: {line(one)}" for one in run.lost)]


def score(one: Score, cases: int) -> str:
    return _NO_SCORE[one.status] if one.right is None else f"{one.right} of {cases} ({one.right / cases:.0%})"


def eval_lines(one: EvalProof) -> Iterator[str]:
    yield from (f"+ Now right: {case}" for case in one.fixed)
    yield from (f"- Now wrong: {case}" for case in one.broken)
    sides = {"Base": one.base, "Head": one.head}
    yield from (f"  {name}: {side.error}" for name, side in sides.items() if side.error)
    yield from (f"  {note}" for note in one.notes)
