"""The CPU time of the timeline at 1700x850: frames, live refreshes and the index.

The sizes and layouts that are compared take turns. Zoom doubles from the whole session to one GC,
and each zoom's figure is the median of 15 frames at random places. A refresh brings 20 new GCs and
changes the first, and covers the index, the footer's figures, a frame in lanes and the description.
"""

import os
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path

from bench import measure

BUILD = Path(os.environ.get("TIDEMARK_BUILD", Path(__file__).resolve().parents[2] / "build"))

# The rows of figures of each kind, for each number of processes. Times are in microseconds.
Figures = dict[str, dict[str, list[list[int]]]]


def run(path: str) -> Figures:
    command = [str(BUILD / "tests/unit/test-timeline-scale"), "-m", "perf", "-p", path]
    figures: Figures = defaultdict(lambda: defaultdict(list))
    for line in subprocess.check_output(command, text=True).splitlines():
        words = line.split()
        if words[:1] == ["#"] and words[1] in ("frame", "overview", "refresh", "index", "huge"):
            name = "1 process" if words[2] == "1" else f"{words[2]} processes"
            figures[name][words[1]].append([int(word) for word in words[3:]])
    return figures


def milliseconds(rows: list[list[int]], column: int) -> list[float]:
    return [row[column] / 1000 for row in rows]


def report_layout(name: str, small: list[float], large: list[float]) -> None:
    measure.report(f"{name}: slowest zoom at 10,000 (ms)", max(small))
    measure.at_most(f"{name}: slowest zoom at 1,000,000 (ms)", max(large), 16)
    measure.at_most(f"{name}: 1,000,000 / 10,000, whole session", large[0] / small[0], 2)
    measure.at_most(f"{name}: 1,000,000 / 10,000, slowest zooms", max(large) / max(small), 2)
    measure.report(f"{name}: 1,000,000 / 10,000, worst at one zoom factor",
                   max(a / b for a, b in zip(large, small)))


def report_frames() -> None:
    for name, figures in run("/frame-times").items():
        times = [milliseconds(figures["frame"], column) for column in range(1, 5)]
        report_layout(f"{name}, stacked", *times[:2])
        report_layout(f"{name}, lanes", *times[2:])
        measure.report(f"{name}: lanes / stacked at 1,000,000, median over zooms",
                       measure.median_ratio(times[3], times[1]))
        measure.report(f"{name}: the range strip's overview of 1,000,000, on a worker (ms)",
                       statistics.median(milliseconds(figures["overview"], 0)))


def report_refreshes() -> None:
    """The first refresh builds everything, and the second sorts the figures."""
    for name, figures in run("/refresh-times").items():
        small, large = milliseconds(figures["refresh"], 0), milliseconds(figures["refresh"], 1)
        measure.report(f"{name}: second refresh at 1,000,000 (ms)", large[1])
        small, large = small[2:], large[2:]
        measure.report(f"{name}: mean later refresh at 10,000 (ms)", statistics.mean(small))
        measure.report(f"{name}: mean later refresh at 1,000,000 (ms)", statistics.mean(large))
        measure.report(f"{name}: slowest later refresh at 1,000,000 (ms)", max(large))
        measure.at_most(f"{name}: refresh, 1,000,000 / 10,000", sum(large) / sum(small), 2)


def report_huge() -> None:
    for name, figures in run("/huge-times").items():
        large, huge = milliseconds(figures["index"], 0), milliseconds(figures["index"], 1)
        measure.report(f"{name}: index of 1,000,000 (ms)", statistics.median(large))
        measure.at_most(f"{name}: index, 10,000,000 / 1,000,000",
                        measure.median_ratio(huge, large), 12)
        measure.at_most(f"{name}: slowest zoom at 10,000,000 (ms)",
                        max(milliseconds(figures["huge"], 1)), 16)


def main() -> None:
    report_frames()
    report_refreshes()
    report_huge()


if __name__ == "__main__":
    main()
