"""`lint` the first time on a machine, which in CI is every time.

Cronograph checks this whole repo: every gallery workflow with its tests, and the schedules. Each round gives it a new,
empty cache folder. yamlgraph checks one workflow of one agent. Both have compiled bytecode, and they take turns.
"""

from benchmarks.speed.linting import CLEAN, LINT, ONE_AGENT_EACH, yamlgraph_lint
from benchmarks.speed.measuring import ROOT, in_turns, ratio, write_repo


def figures(scratch):
    theirs = write_repo(scratch / "peers", ONE_AGENT_EACH)
    with_no_cache = ["sh", "-c", 'XDG_CACHE_HOME=$(mktemp -d "$0/cache.XXXXXX") exec "$@"', scratch, *LINT]
    ours, peer = in_turns((ROOT, with_no_cache, CLEAN), (theirs, yamlgraph_lint()), rounds=11)
    yield ratio("`lint`, this whole repo, with no cache", ours.seconds, "yamlgraph, one workflow", peer.seconds, 0.2)
