"""How well the checks tell faithful summaries from others: `python benchmarks/faithfulness.py FILE... [--facts]`.

A file is JSON Lines in the form of QAGS (Wang, Cho and Lewis, 2020): an `article`, and `summary_sentences`, each with
its `sentence` and the `responses` of those who labelled it. A summary is faithful if most said yes to each sentence.
Lines with `source`, `summary` and a boolean `faithful` do too. `--facts` leaves out the classifier, and its download.
"""

import argparse
import json
import random
import statistics
import time
from pathlib import Path

from runner.core.deadline import Deadline
from runner.faithfulness.classifier import is_entailed
from runner.faithfulness.facts import missing_facts
from runner.faithfulness.passages import Passages, statements
from runner.inference import encoder
from runner.inference.catalog import MODELS
from runner.kinds.faithfulness import CLASSIFIER


def read(path):
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if "faithful" in row:
            yield row["source"], row["summary"], row["faithful"]
            continue
        sentences = row["summary_sentences"]
        votes = ([answer["response"] == "yes" for answer in one["responses"]] for one in sentences)
        summary = "\n".join(one["sentence"] for one in sentences)
        yield row["article"], summary, all(statistics.mean(vote) > 0.5 for vote in votes)


def figures(results):
    """From pairs of whether a summary is faithful and whether it passed. The interval is a 95% bootstrap."""
    kept = [passed for faithful, passed in results if faithful]
    caught = [not passed for faithful, passed in results if not faithful]
    if not kept or not caught:
        raise SystemExit("Each file needs both faithful and unfaithful summaries.")
    draw = random.Random(0).choices
    samples = [statistics.fmean(statistics.fmean(draw(x, k=len(x))) for x in (kept, caught)) for _ in range(2000)]
    low, *_, high = statistics.quantiles(samples, n=40)
    accuracy = (statistics.fmean(kept) + statistics.fmean(caught)) / 2
    shares = (
        f"{part / len(of):.0%} ({part} of {len(of)})" for part, of in ((sum(caught), caught), (kept.count(False), kept))
    )
    return f"{accuracy:.2f} ({low:.2f} to {high:.2f}) | {' | '.join(shares)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--facts", action="store_true")
    options = parser.parse_args()
    checks = {"facts": lambda summary, source: not missing_facts(summary, source)}
    if not options.facts:
        model = encoder.load(MODELS[CLASSIFIER], lambda *_: None, Deadline())

        def entailed(summary, source):
            passages = Passages(source)
            claims = (is_entailed(model, claim, passages, Deadline()) for claim in statements(summary))
            return not missing_facts(summary, source) and all(claims)

        checks["entailment"] = entailed
    print("| Check | Summaries | Balanced accuracy | Caught | False alarms | CPU seconds each |\n" + "|---" * 6 + "|")
    for name, passes in checks.items():
        started = time.process_time()
        parts = {
            path.stem: [(faithful, passes(summary, source)) for source, summary, faithful in read(path)]
            for path in options.files
        }
        parts["all"] = [result for part in parts.values() for result in part]
        seconds = (time.process_time() - started) / len(parts["all"])
        for part, results in parts.items():
            print(f"| {name} | {part} | {figures(results)} | {f'{seconds:.3f}' if part == 'all' else ''} |")


if __name__ == "__main__":
    main()
