"""The stated sampling error, beside the scatter of repeated runs and the program's own timers."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from bench.measure import at_least, at_most
from support.places import CLI, rubies

RUNS = 20
METHODS = 12

# Each method times itself and counts its objects. Its calls are far shorter than the interval.
PROGRAM = f"""
GC.disable
TIMES = Array.new({METHODS}, 0.0)
{METHODS}.times do |n|
  eval <<~RUBY
    def m#{{n}}
      start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      i = 0
      i += 1 while i < #{{300 * (n + 1)}}
      #{{"_ = []; " * 3 * (n + 1)}}
      TIMES[#{{n}}] += Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
    end
  RUBY
end
NAMES = Array.new({METHODS}) {{ :"m#{{_1}}" }}
1500.times {{ NAMES.each {{ send _1 }} }}
puts TIMES
"""


def output_of(*arguments: object) -> str:
    return subprocess.check_output([str(CLI), *map(str, arguments)], text=True,
                                   stderr=subprocess.DEVNULL)


def misses_of_run(ruby: str, session: Path) -> dict[str, list[float]]:
    """Each method's distance from the truth, in stated errors."""
    times = output_of("record", "--no-settings", "--allocations", "-o", session, "--",
                      ruby, "-e", PROGRAM).split()
    [thread] = json.loads(output_of("report", session, "--format", "json"))["thread_profiles"]
    found: dict[str, Any] = {method["name"]: method for method in thread["methods"]}
    misses: dict[str, list[float]] = {"time": [], "allocations": []}
    for number in range(METHODS):
        method = found.get(f"Object#m{number}")
        if not method:
            continue
        truths = {"time": float(times[number]), "allocations": 1500 * 3 * (number + 1)}
        for figure, truth in truths.items():
            misses[figure].append(
                (method[f"total_{figure}"] - truth) / method[f"total_{figure}_error"])
    return misses


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for ruby in rubies():
            runs = [misses_of_run(ruby, Path(folder, "run.tidemark")) for _ in range(RUNS)]
            for figure in ("time", "allocations"):
                misses = [miss for run in runs for miss in run[figure]]
                at_least(f"{ruby.label}: {figure} within the stated error, share",
                         sum(abs(miss) <= 1 for miss in misses) / len(misses), 0.93)
                at_most(f"{ruby.label}: {figure}, stated error ÷ 1.96 deviations of the scatter",
                        1 / (1.96 * statistics.pstdev(misses)), 2)


if __name__ == "__main__":
    main()
