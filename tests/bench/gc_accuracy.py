"""Recorded GC figures on two programs, beside the same process's own counters."""

import json
import tempfile
from pathlib import Path

from bench import measure
from support.places import WORKLOADS, rubies
from support.recorded import collections
from support.tidemark import Tidemark

# GC.start leaves no GC half done at either end.
PROGRAM = """
require "json"
{prepare}
snapshot = lambda do
  GC.start
  GC.stat.merge(total_time: GC.total_time)
end
before = snapshot.call
{work}
puts JSON.generate([before, snapshot.call])
"""
PROGRAMS = {
    "alloc.rb": PROGRAM.format(prepare="load ARGV[0]", work="WORKLOAD.run(20)"),
    "short GCs": PROGRAM.format(prepare="kept = []",
                                work="600_000.times { |i| s = i.to_s; kept << s if i % 10 == 0 }"),
}
FIGURES = [  # ours, in seconds; Ruby's, with its unit in seconds; the limit in percent
    ("CPU", "GC_TIME", "total_time", 1e-9, 2),
    ("mark", "GC_MARK_WALL_TIME", "marking_time", 1e-3, 5),
    ("sweep", "GC_SWEEP_WALL_TIME", "sweeping_time", 1e-3, 5),
]


def check(tidemark: Tidemark, ruby: str, program: str, label: str) -> None:
    command = [ruby, tidemark.write(program), WORKLOADS / "alloc.rb"]
    result = tidemark.record(command, "--mode", "gc")
    before, after = json.loads(result.stdout)
    rows = [
        row
        for row in collections(tidemark, result.session)
        if before["count"] < row["TIDEMARK_NUMBER"] <= after["count"]
    ]
    missing = after["count"] - before["count"] - len(rows)
    measure.at_most(f"{label}: difference from GC.stat's count ({len(rows)})", abs(missing), 0)
    for name, key, counter, unit, limit in FIGURES:
        if counter in after:
            ratio = sum(row[key] for row in rows) / ((after[counter] - before[counter]) * unit)
            measure.at_most(f"{label}: {name}, % off Ruby's {counter}", abs(ratio - 1) * 100, limit)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        for name, program in PROGRAMS.items():
            for ruby in rubies():
                check(tidemark, ruby, program, f"{name}, {ruby.label}")


if __name__ == "__main__":
    main()
