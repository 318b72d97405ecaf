"""The precision and recall of story merging on model-labelled title pairs: `python benchmarks/merging.py [--wrong]`.

Each pair goes through the merging that `rank` uses, as items of two sources with two URLs. `--wrong` lists the mistakes
among the tuning pairs. It never lists the held-out ones.
"""

import sys
from pathlib import Path

from runner.nodes.rank.merging import clues_of, merge
from runner.records.stories import Report

PAIRS = Path(__file__).parent / "data" / "title-pairs.txt"


def merged(titles):
    reports = [Report(f"feed {n}", f"https://{n}.example/story", title, None) for n, title in enumerate(titles)]
    return len(merge(clues_of(reports))) == 1


def main():
    rows = [line.split(" | ") for line in PAIRS.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    results = [(label == "=", merged(titles), titles) for label, *titles in rows]
    tuning = [result for place, result in enumerate(results) if place % 3 != 2]
    print("| Pairs | Count | Precision | Recall |\n|---|---|---|---|")
    for name, part in (("Tuning", tuning), ("Held out", results[2::3])):
        right = sum(same and found for same, found, _ in part)
        found, same = sum(found for _, found, _ in part), sum(same for same, _, _ in part)
        shares = (f"{right / whole:.0%} ({right} of {whole})" for whole in (found, same))
        print(f"| {name} | {len(part)} | {' | '.join(shares)} |")
    for same, found, titles in tuning if "--wrong" in sys.argv else ():
        if same != found:
            print("missed" if same else "merged", *titles, sep=" | ")


if __name__ == "__main__":
    main()
