"""The real window on a session that is still being recorded, under Xvfb.

Lag is the time from a GC until the chart tells a screen reader of it. A refresh's cost is the
window's CPU time, on all its threads, over the number of refreshes. The large sessions are written
here, under a recording's lock, since no program runs a million GCs in bench time.
"""

import fcntl
import itertools
import os
import re
import struct
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator

from bench import big_session, measure
from support.desktop import private_desktop
from support.results import ResultsPages
from support.tidemark import Tidemark, wait_until
from support.window import Window

SIZES = (10_000, 1_000_000)
SECONDS = 8
ROUNDS = 3
GCS_PER_STEP = 5
Times = list[tuple[float, int]]  # a time, and the count of GCs by then

PROGRAM = f"""
$stdout.sync = true
GC.disable
puts :ready
$stdin.gets
({SECONDS} * 20).times do
  GC.start(full_mark: false)
  puts Process.clock_gettime(Process::CLOCK_MONOTONIC)
  sleep 0.05
end
$stdin.gets
"""


def watch(chart: Any, seconds: float) -> Times:
    """When each count first showed."""
    seen: Times = []
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        found = re.search(r"([\d,]+) GCs? in view", chart.description)
        count = int(found[1].replace(",", "")) if found else None
        if count is not None and (not seen or seen[-1][1] != count):
            seen.append((time.monotonic(), count))
        time.sleep(0.02)
    return seen


def longest_lag(made: Times, seen: Times) -> float:
    return max(next((when for when, shown in seen if shown >= count), float("inf")) - time_made
               for time_made, count in made)


def real_lag(window: Any, tidemark: Tidemark) -> float:
    command = ["/usr/bin/ruby", "--disable-gems", tidemark.write(PROGRAM)]
    with tidemark.start_recording(command, stdin=subprocess.PIPE) as cli:
        cli.stdout.readline()
        wait_until(cli.session.exists)
        window.start(cli.session, size=(1280, 800)).show_page("timeline")
        chart = ResultsPages(window).chart
        print(file=cli.stdin, flush=True)
        seen = watch(chart, SECONDS * 1.5 + 2)
        times = cli.communicate("\n")[0].split()
    window.quit()
    return longest_lag([(float(when), count) for count, when in enumerate(times, 1)], seen)


@contextmanager
def growing(path: Path, count: int, processes: int) -> Iterator[Times]:
    """Adds GCs ten times a second, as the launcher does."""
    steps = 2000
    each = [big_session.collection_records(count // processes + steps * GCS_PER_STEP, 1_000_003 * n)
            for n in range(processes)]
    big_session.write(path, "gc", *(big_session.first_gcs(records, count // processes)
                                    for records in each), has_end=False)
    made: Times = []
    done = threading.Event()

    def grow(file: Any) -> None:
        for step in itertools.takewhile(lambda _: not done.wait(0.1), range(1, steps)):
            for image, records in enumerate(each):
                news = b"".join(big_session.first_gcs(records, GCS_PER_STEP))
                file.write(big_session.frame(big_session.RECORDS, big_session.encode(image) + news))
            file.flush()
            made.append((time.monotonic(), count + step * GCS_PER_STEP * processes))

    with path.open("ab") as file:
        fcntl.fcntl(file, fcntl.F_OFD_SETLK, struct.pack("hhqqq", fcntl.F_WRLCK, 0, 0, 0, 0))
        grower = threading.Thread(target=grow, args=(file,))
        grower.start()
        try:
            yield made
        finally:
            done.set()
            grower.join()


def cpu_seconds(window: Any) -> float:
    fields = Path(f"/proc/{window.process.pid}/stat").read_text().split()
    return sum(map(int, fields[13:15])) / os.sysconf("SC_CLK_TCK")


def follow(window: Any, path: Path, count: int, processes: int) -> tuple[float, float]:
    """The lag, and a refresh's cost. Looking costs the window too, so that is timed unwatched."""
    with growing(path, count, processes) as made:
        chart = ResultsPages(window.start(path, size=(1280, 800))).chart
        watch(chart, 5)
        first = len(made)
        seen = watch(chart, SECONDS)
        lag = longest_lag([step for step in made[first:] if step[0] < seen[-1][0] - 2], seen)
        period = (seen[-1][0] - seen[1][0]) / (len(seen) - 2)
        before = cpu_seconds(window)
        time.sleep(SECONDS)
        cost = (cpu_seconds(window) - before) * period / SECONDS
        window.quit()
    return lag, cost


def main() -> None:
    with tempfile.TemporaryDirectory() as name, private_desktop() as desktop:
        tidemark, path = Tidemark(Path(name)), Path(name) / "growing.tidemark"
        window = Window(tidemark, desktop)
        try:
            measure.at_most("longest lag behind a program (s)", real_lag(window, tidemark), 1)
            for processes in (1, 8):
                rounds = [[follow(window, path, size, processes) for size in SIZES]
                          for _ in range(ROUNDS)]
                small, large = ([figures[size][1] for figures in rounds] for size in (0, 1))
                lag = max(figures[1][0] for figures in rounds)
                title = f"{processes} process(es):"
                measure.at_most(f"{title} longest lag behind 1,000,000 GCs (s)", lag, 0.9)
                measure.report(f"{title} a refresh at 1,000,000 GCs (ms)", 1000 * sorted(large)[1])
                measure.at_most(f"{title} against 10,000", measure.median_ratio(large, small), 2)
        finally:
            window.kill()


if __name__ == "__main__":
    main()
