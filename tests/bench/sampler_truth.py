"""The sampler's figures beside the timers of generated programs, on each Ruby."""

import os
import tempfile
from pathlib import Path

from bench import measure
from support import known_shares
from support.places import rubies
from support.tidemark import Tidemark

FIRST_SEED = int(os.environ.get("TIDEMARK_BENCH_SEED", 1))
MIXED_PROGRAMS = int(os.environ.get("TIDEMARK_BENCH_ROUNDS", 6))
AFTER_WAIT_PROGRAMS = 2
# Long enough that chance alone stays within a third of each target.
MIXED_SECONDS = 4
AFTER_WAIT_SECONDS = 8

Seconds = dict[str, dict[str, float]]


def true_and_sampled(tidemark: Tidemark, ruby: list[str], source: str) -> tuple[Seconds, Seconds]:
    result = tidemark.record([*ruby, "--disable-gems", tidemark.write(source)])
    report = tidemark.json("report", result.session, "--format", "json")
    return known_shares.true_seconds(result.stdout), known_shares.sampled_seconds(report)


def check_shares(tidemark: Tidemark, ruby: list[str], label: str, first_seed: int) -> None:
    differences = []
    for seed in range(first_seed, first_seed + MIXED_PROGRAMS):
        source = known_shares.mixed_program(seed, MIXED_SECONDS)
        points, method = known_shares.worst_difference(*true_and_sampled(tidemark, ruby, source))
        differences.append((points, f"{method}, seed {seed}"))
    points, where = max(differences)
    measure.at_most(f"{label}: points off ({where})", points, 3)


def check_work_after_waits(tidemark: Tidemark, ruby: list[str], label: str,
                           first_seed: int) -> None:
    for seed in range(first_seed, first_seed + AFTER_WAIT_PROGRAMS):
        source, method = known_shares.after_wait_program(seed, AFTER_WAIT_SECONDS)
        truth, sampled = true_and_sampled(tidemark, ruby, source)
        error = 100 * (sampled["main"].get(method, 0) / truth["main"][method] - 1)
        measure.report(f"{label}: % off after a wait (seed {seed})", error, "within 15",
                       abs(error) <= 15)


def main() -> None:
    seed = FIRST_SEED
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        for ruby in rubies():
            for flags in [[], ruby.yjit_flags] if ruby.yjit_flags else [[]]:
                label = " ".join([ruby.label, *flags])
                check_shares(tidemark, [ruby, *flags], label, seed)
                check_work_after_waits(tidemark, [ruby, *flags], label, seed)
                seed += MIXED_PROGRAMS


if __name__ == "__main__":
    main()
