"""The precision and recall of story merging: `python benchmarks/merging.py [PAIRS.jsonl] [--wrong | --fit]`.

Each line of PAIRS.jsonl is `{"a": TITLE, "b": TITLE, "same": true or false}`. Without it, the model-labelled pairs in
data/ are used. Every third pair is held out. A pair goes through the merging that `rank` uses, as items of two sources
with two URLs: alone, and pooled with all the other titles. `--wrong` lists the mistakes among the tuning pairs. It
never lists the held-out ones.

`--fit` reads the tuning pairs only. It fits the weights of `merge: words` by logistic regression, and gives the figures
of each bar in five-fold cross-validation. They leave out the rule that merges a title with a longer one that holds all
its words, and they flatter any pairs that the word lists were made from.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from runner.core.deadline import Deadline
from runner.inference.catalog import MODELS
from runner.inference.encoder import load
from runner.nodes.rank.meaning import Meanings
from runner.nodes.rank.merging import clues_of, merge
from runner.nodes.rank.titles import Evidence, Title, evidence_by_words, likeness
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


def regress(rows, same):
    """Weights and intercept, by Newton's method, with a light penalty on the weights."""
    penalty = np.diag([*(rows.var(axis=0) / 2 + 1e-6), 1e-6])
    rows, weights = np.c_[rows, np.ones(len(rows))], np.zeros(len(penalty))
    for _ in range(20):
        chance = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * chance * (1 - chance)) @ rows + penalty
        weights -= np.linalg.solve(curvature, rows.T @ (chance - same) + penalty @ weights)
    return weights[:-1], weights[-1]


def fit(pairs):
    titles = [(Title(a), Title(b)) for _, a, b in pairs]
    evidence = {place: found for place, two in enumerate(titles) if (found := evidence_by_words(*two))}
    places, rows = np.array(list(evidence)), np.array(list(evidence.values()))
    same, folds = np.array([pairs[place][0] for place in places]), np.arange(len(places)) % 5
    log_odds = np.array([np.inf if likeness(*two) else -np.inf for two in titles])
    for fold in range(5):
        weights, intercept = regress(rows[folds != fold], same[folds != fold])
        log_odds[places[folds == fold]] = rows[folds == fold] @ weights + intercept
    weights, intercept = regress(rows, same)
    print(Evidence(*weights.round(2).tolist()), "\n\n| Bar | Precision | Recall | F1 |\n|---|---|---|---|")
    for least in np.arange(1, 2.5, 0.1):
        print(f"| {least - intercept:.2f} | {figures(list(zip(log_odds >= least, pairs, strict=True)))} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, nargs="?")
    parser.add_argument("--wrong", action="store_true")
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    pairs, mistakes = read(args.pairs), []
    if args.fit:
        fit([pair for place, pair in enumerate(pairs) if place % 3 != 2])
        return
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
