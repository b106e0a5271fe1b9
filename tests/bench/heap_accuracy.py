"""The bytes that each line leaks by --heap, beside Ruby's own trace of every allocation.

Each recording draws afresh, so many of them show whether the estimates are biased, and how often
the 95% interval holds the truth.
"""

import os
import statistics
import tempfile
from pathlib import Path

from bench import measure
from support.listed_objects import LEAK_MARKS, LEAKS, alive_bytes, exact_leaks, list_objects
from support.places import rubies
from support.tidemark import Tidemark

RUNS_PER_RUBY = int(os.environ.get("TIDEMARK_BENCH_ROUNDS", 12))
ROUNDS = 10_000


def main() -> None:
    errors: dict[str, list[float]] = {mark: [] for mark in LEAK_MARKS}
    covered = []
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        for ruby in rubies():
            command = [ruby, *ruby.yjit_flags, LEAKS, ROUNDS]
            truth = exact_leaks(command)
            for _ in range(RUNS_PER_RUBY):
                listing = list_objects(tidemark.record(command, "--heap").session)
                for mark, exact in truth.items():
                    estimate, deviation = alive_bytes(listing.made_at(LEAKS, mark))
                    errors[mark].append(100 * (estimate / exact - 1))
                    if deviation > exact / 1000:
                        covered.append(abs(estimate - exact) <= 1.96 * deviation)
    for mark, found in errors.items():
        worst = max(abs(error) for error in found)
        measure.at_most(f"{mark}: bias, %", abs(statistics.mean(found)), 2)
        measure.at_most(f"{mark}: worst of {len(found)} runs, % off", worst, 10)
    measure.at_least(f"% of {len(covered)} intervals that hold the truth",
                     100 * statistics.mean(covered), 90)


if __name__ == "__main__":
    main()
