"""The CPU time of one 1700x850 timeline frame, at 10,000 and at 1,000,000 collections.

Frames of the two sessions alternate. Zoom doubles from the whole session to a single collection,
and each zoom's figure is the median of 15 frames at random places.
"""

import os
import subprocess
from pathlib import Path

from bench import measure

BUILD = Path(os.environ.get("TIDEMARK_BUILD", Path(__file__).resolve().parents[2] / "build"))


def main() -> None:
    command = [str(BUILD / "tests/unit/test-timeline-scale"), "-m", "perf", "-p", "/frame-times"]
    lines = subprocess.check_output(command, text=True).splitlines()
    frames = [[int(word) for word in line.split()[2:]] for line in lines if "# frame " in line]
    for processes in sorted({frame[0] for frame in frames}):
        small = [frame[2] / 1000 for frame in frames if frame[0] == processes]
        large = [frame[3] / 1000 for frame in frames if frame[0] == processes]
        name = "1 process" if processes == 1 else f"{processes} processes"
        measure.report(f"{name}: slowest zoom at 10,000 (ms)", max(small))
        measure.at_most(f"{name}: slowest zoom at 1,000,000 (ms)", max(large), 16)
        measure.at_most(f"{name}: 1,000,000 / 10,000, whole session", large[0] / small[0], 2)
        measure.at_most(f"{name}: 1,000,000 / 10,000, slowest zooms", max(large) / max(small), 2)
        measure.report(f"{name}: 1,000,000 / 10,000, worst at one zoom factor",
                       max(a / b for a, b in zip(large, small)))


if __name__ == "__main__":
    main()
