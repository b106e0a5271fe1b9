"""How often comparing many labels raises a false alarm, and how often it finds a planted change."""

import itertools
import json
import random
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Mapping

from bench.measure import at_least
from support.made_traffic import Endpoint, write_run
from support.places import CLI

TRIALS = 100
POOL = 30
PLANTED = "GET /20"
LABELS = {f"GET /{n}": Endpoint(count=3 + 2 * n, queries=2, more_queries=n % 6) for n in range(40)}
CHANGES = {
    "5 more queries": (1, replace(LABELS[PLANTED], queries=7)),
    "10% more objects": (1, replace(LABELS[PLANTED], objects=5500)),
    "twice the latency": (3, replace(LABELS[PLANTED], running=0.02, blocked=0.01)),
}


def write_pool(folder: Path, endpoints: Mapping[str, Endpoint], first_seed: int) -> list[Path]:
    """The machine's speed varies by about 10% between runs."""
    return [write_run(folder / f"{seed}.tidemark", endpoints, seed,
                      slowness=random.Random(-seed).lognormvariate(0, 0.1))
            for seed in range(first_seed, first_seed + POOL)]


def changed_labels(base: list[Path], new: list[Path]) -> set[str]:
    command = [CLI, "compare", "--no-settings", "--json", "--base", *base, "--new", *new]
    labels = json.loads(subprocess.check_output(list(map(str, command))))["labels"]
    return {row["label"] for row in labels for change in row.values()
            if isinstance(change, dict) and change.get("outcome") in ("better", "worse")}


def main() -> None:
    chance, seeds = random.Random(1), itertools.count(POOL, POOL)
    with tempfile.TemporaryDirectory() as folder:
        same = write_pool(Path(folder), LABELS, next(seeds))
        for runs in (1, 3, 5):
            draws = (chance.sample(same, 2 * runs) for _ in range(TRIALS))
            quiet = sum(not changed_labels(draw[:runs], draw[runs:]) for draw in draws)
            at_least(f"{len(LABELS)} unchanged labels, {runs} a side: no alarm, of {TRIALS}",
                     quiet, TRIALS * 0.97)
        for name, (runs, endpoint) in CHANGES.items():
            other = write_pool(Path(folder), LABELS | {PLANTED: endpoint}, next(seeds))
            found = sum(PLANTED in changed_labels(chance.sample(same, runs),
                                                  chance.sample(other, runs))
                        for _ in range(TRIALS))
            at_least(f"{name} in one label, {runs} a side: found, of {TRIALS}", found, TRIALS * 0.9)


if __name__ == "__main__":
    main()
