"""What --heap costs: Redmine's requests beside plain Ruby, and one job beside memory_profiler."""

import tempfile
from pathlib import Path

from bench import measure, redmine_cost
from support.places import CLI, WORKLOADS
from support.redmine import RUBY
from support.tidemark import Tidemark

STARTS, ROUNDS, SCALE = 1, 3, 20  # a start of the five servers takes about three minutes
HEAP, HEAP_IN_GC_MODE, NO_HEAP = "--heap", "--heap in gc mode", "no --heap"
FLAGS: dict[str, list[str]] = {
    HEAP: ["--heap"], HEAP_IN_GC_MODE: ["--heap", "--mode", "gc"], NO_HEAP: [],
}
PROGRAM = WORKLOADS / "stdlib.rb"
PEER = f"""
require "memory_profiler"
require "{PROGRAM}"
MemoryProfiler.report {{ Stdlib.run({SCALE}) }}.pretty_print(to_file: File::NULL)
"""


def against_memory_profiler(folder: Path) -> None:
    """Each side runs the work and reports on it."""
    session = folder / "run.tidemark"

    def ours() -> float:
        record = [CLI, "record", "--no-settings", "-o", session, "--heap", "--"]
        return (measure.run([*record, RUBY, PROGRAM, SCALE]).wall +
                measure.run([CLI, "memory", session]).wall)

    def peer() -> float:
        return measure.run([RUBY, "-e", PEER]).wall

    walls = measure.interleave({"ours": ours, "peer": peer}, ROUNDS)
    measure.at_least("memory_profiler's time over that of --heap",
                     measure.median_ratio(walls["peer"], walls["ours"]), 5)


def against_plain_redmine(tidemark: Tidemark) -> None:
    starts = redmine_cost.cpu_of_starts(tidemark, FLAGS, STARTS)
    redmine_cost.report(starts, HEAP, limit=1.10)
    redmine_cost.report(starts, HEAP_IN_GC_MODE)
    redmine_cost.report(starts, NO_HEAP)
    redmine_cost.report(starts, HEAP, over=NO_HEAP)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        against_memory_profiler(Path(folder))
        against_plain_redmine(Tidemark(Path(folder)))


if __name__ == "__main__":
    main()
