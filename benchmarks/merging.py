"""The precision and recall of story merging: `python benchmarks/merging.py [PAIRS.jsonl] [--wrong]`.

Each line of PAIRS.jsonl is `{"a": TITLE, "b": TITLE, "same": true or false}`. Without it, the model-labelled pairs in
data/ are used. Every third pair is held out. A pair goes through the merging that `rank` uses, as items of two sources
with two URLs: alone, and pooled with all the other titles. `--wrong` lists the mistakes among the tuning pairs. It
never lists the held-out ones.
"""

import argparse
import json
from pathlib import Path

from runner.core.deadline import Deadline
from runner.inference.catalog import MODELS
from runner.inference.encoder import load
from runner.nodes.rank.meaning import Meanings
from runner.nodes.rank.merging import clues_of, merge
from runner.records.stories import Report

PAIRS = Path(__file__).parent / "data" / "title-pairs.txt"


def read(path):
    lines = (path or PAIRS).read_text(encoding="utf-8").splitlines()
    if path:
        return [(row["same"], row["a"], row["b"]) for row in map(json.loads, lines)]
    return [(label == "=", a, b) for label, a, b in (line.split(" | ") for line in lines if not line.startswith("#"))]


def stories(titles, meanings):
    reports = [Report(f"feed {n}", f"https://{n}.example/story", title, None) for n, title in enumerate(titles)]
    return merge(clues_of(reports), meanings)


def alone(pairs, meanings):
    return [len(stories(titles, meanings)) == 1 for _, *titles in pairs]


def pooled(pairs, meanings):
    titles = sorted({title for _, *two in pairs for title in two})
    story = {titles[place]: number for number, places in enumerate(stories(titles, meanings)) for place in places}
    return [story[a] == story[b] for _, a, b in pairs]


def figures(results):
    right = sum(same and found for found, (same, _, _) in results)
    found, same = sum(found for found, _ in results), sum(pair[0] for _, pair in results)
    return f"{right / max(found, 1):.3f} | {right / max(same, 1):.3f} | {2 * right / max(found + same, 1):.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, nargs="?")
    parser.add_argument("--wrong", action="store_true")
    args = parser.parse_args()
    pairs, mistakes = read(args.pairs), []
    embedder = load(MODELS["embedder"], lambda *_: None, Deadline())
    print("| `merge` | Titles | Pairs | Precision | Recall | F1 |\n|---|---|---|---|---|---|")
    for mode in ("words", "meaning"):
        for method in (alone, pooled):
            meanings = Meanings(embedder, Deadline()) if mode == "meaning" else None
            results = list(zip(method(pairs, meanings), pairs, strict=True))
            tuning = [result for place, result in enumerate(results) if place % 3 != 2]
            for name, part in (("tuning", tuning), ("held out", results[2::3])):
                print(f"| `{mode}` | {method.__name__} | {len(part)} {name} | {figures(part)} |")
            mistakes += [(mode, *pair) for found, pair in tuning if method is alone and found != pair[0]]
    for mode, same, *titles in mistakes if args.wrong else ():
        print(mode, "missed" if same else "merged", *titles, sep=" | ")


if __name__ == "__main__":
    main()
