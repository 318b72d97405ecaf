"""How `rank` grows from 1,000 to 10,000 items: `python benchmarks/rank.py`. Exits 1 if a target is missed.

Each size runs in a process of its own: fetch with `new_only` from 20 feed files, rank, output. It runs on two days, and
the second day's rank is timed, so it also compares with a past of the same size. Time is that node's CPU time, the best
of three. Memory is the whole process's peak. The titles are made from a seed: 6 to 12 words, common words far more
often than rare ones, some names and versions, one in ten in Chinese, and a third of the stories reworded elsewhere.

With `--meaning` it times `merge: meaning` on 5,000 and 50,000 titles, once, by the clock, with the model's loading. The
words are then English ones from the model's vocabulary, since made-up words cost it several tokens each.
"""

import itertools
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from runner.inference.cache import obtain_files
from runner.inference.catalog import MODELS
from runner.language.repo import Repo
from runner.ledger.state import State
from runner.nodes.rank import run as rank
from runner.runs.execute import Options
from runner.runs.manual import run_workflow

FEEDS = 20
MOST_RATIO, MOST_MB = 15, 300
MOST_SECONDS_BY_MEANING = {5000: 15, 50_000: 150}
SYLLABLES = [one + other for one in "bcdfghklmnprstvw" for other in ("a", "e", "i", "o", "u", "ar", "en", "ol")]
FILLER = ["the", "of", "in", "for", "to", "with", "and", "on"]


def english_words():
    tokenizer = obtain_files(MODELS["embedder"], lambda *_: None) / "tokenizer.json"
    vocabulary = json.loads(tokenizer.read_text(encoding="utf-8"))["model"]["vocab"]
    return [word for word in vocabulary if len(word) > 3 and word.isascii() and word.isalpha()]


def stories(dice, words=None):
    """Endless, each as its wordings."""
    share_in_chinese = 0 if words else 0.1
    words = words or ["".join(dice.choices(SYLLABLES, k=dice.randint(2, 4))) for _ in range(20_000)]
    characters = [chr(0x4E20 + number) for number in range(3000)]
    zipf = list(itertools.accumulate(1 / (place + 10) for place in range(len(words))))
    while True:
        if dice.random() < share_in_chinese:
            title, gap = dice.choices(characters, cum_weights=zipf[:3000], k=dice.randint(12, 22)), ""
        else:
            title, gap = dice.choices(words, cum_weights=zipf, k=dice.randint(5, 9)), " "
            title[0] = title[0].title()
            title[1:1] = [f"{dice.randint(1, 9)}.{dice.randint(0, 20)}"] if dice.random() < 0.2 else []
            for _ in range(dice.randint(1, 2)):
                title.insert(dice.randrange(1, len(title)), dice.choice(FILLER))
        cuts = [dice.randrange(1, len(title)) for _ in range(dice.choice([0, 0, 0, 0, 1, 3]))]
        yield [gap.join(title), *(gap.join(title[cut:] + title[: cut - 1]) for cut in cuts)]


def write_day(root, day, told, size, dice):
    """Gives how many stories it holds."""
    feeds, counts = [[] for _ in range(FEEDS)], Counter()
    reports = ((story, title) for story, titles in enumerate(told) for title in titles)
    for number, (story, title) in enumerate(itertools.islice(reports, size)):
        url, counts[story] = f"https://feed{number % FEEDS}.example/{day}/{number}", 1
        time_of_day = f"2026-01-0{day}T{dice.randrange(24):02}:00:00Z"
        entry = {"id": url, "url": url, "title": title, "date_published": time_of_day, "content_text": title * 5}
        feeds[number % FEEDS].append(entry)
    for number, items in enumerate(feeds):
        feed = {"version": "https://jsonfeed.org/version/1.1", "title": f"Feed {number}", "items": items}
        (root / "workflows" / f"{number}.json").write_text(json.dumps(feed))
    return len(counts)


def measure(size, merge):
    clock = time.perf_counter if merge == "meaning" else time.thread_time
    real, timed = rank.run, []

    def timing(node, visit):
        began = clock()
        outcome = real(node, visit)
        timed.append((clock() - began, outcome))
        return outcome

    rank.run = timing
    dice = random.Random(1)
    told = stories(dice, english_words() if merge == "meaning" else None)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "workflows").mkdir()
        news = {
            "type": "fetch",
            "new_only": True,
            "limit": size,
            "sources": [{"feed": f"{n}.json"} for n in range(FEEDS)],
        }
        nodes = {
            "news": news,
            "top": {"type": "rank", "merge": merge},
            "out": {"type": "output", "text": "{{ value | length }}"},
        }
        (root / "workflows/w.yaml").write_text(json.dumps({"nodes": nodes, "edges": ["news -> top -> out"]}))
        state = State(root, root / "state")
        seconds = []
        for day in (1, 2):
            written = write_day(root, day, told, size, dice)
            found = int(run_workflow(state, Repo(root), "w", {}, Options()).answer)
            seconds.append(timed.pop()[0])
        state.database.close()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return seconds[1], peak, written, found, seconds[0]


def in_a_process(size, merge):
    return json.loads(subprocess.check_output([sys.executable, __file__, str(size), merge]))


def by_meaning():
    print("| Items | Stories written | Stories found | First day, s | Second day, s | Target, s | Peak MB |")
    print("|---" * 7 + "|")
    missed = False
    for size, most in MOST_SECONDS_BY_MEANING.items():
        second, peak, written, found, first = in_a_process(size, "meaning")
        print(f"| {size:,} | {written:,} | {found:,} | {first:.1f} | {second:.1f} | {most} | {peak:.0f} |", flush=True)
        missed |= max(first, second) >= most
    return int(missed)


def main():
    if sys.argv[1:] == ["--meaning"]:
        return by_meaning()
    if sys.argv[1:]:
        return print(json.dumps(measure(int(sys.argv[1]), sys.argv[2])))
    sizes = (1000, 10_000)
    rounds = [[in_a_process(n, "words") for n in sizes] for _ in range(3)]
    few, many = (min(samples) for samples in zip(*rounds, strict=True))
    print("| Items | Stories written | Stories found | CPU s | Peak MB |\n|---|---|---|---|---|")
    for size, (seconds, peak, written, found, _) in zip(sizes, (few, many), strict=True):
        print(f"| {size:,} | {written:,} | {found:,} | {seconds:.2f} | {peak:.0f} |")
    ratio = many[0] / few[0]
    print(f"\nTen times the items take {ratio:.1f} times as long. The targets are {MOST_RATIO} and {MOST_MB} MB.")
    return int(ratio > MOST_RATIO or many[1] >= MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
