"""Reading very long sessions with the command line.

The day is a real recording of Redmine under Puma, sampled under steady load, whose later part is
repeated until the file has 2 GB. The sessions of GCs are those of big_session.
"""

import functools
import statistics
import subprocess
import tempfile
from pathlib import Path

from bench import big_session, measure
from support import chunks, redmine
from support.places import BUILD, CLI
from support.tidemark import Tidemark

DAY_BYTES = 2_000_000_000
LOAD_SECONDS = 90
ROUNDS = 3


def record_redmine(folder: Path) -> tuple[Path, float]:
    """Also gives the time of its last GC."""
    session = folder / "redmine.tidemark"
    flags = ["--no-settings", "--collect", "*Controller#show"]
    with redmine.serve(folder, [CLI, "record", *flags, "-o", session, "--"]) as server:
        loaded = 0.0
        while loaded < LOAD_SECONDS:
            loaded += server.load(100)
    gcs = Tidemark(folder).json("export", session, "--format", "raw-json")
    return session, gcs[-1]["GC_INVOKE_WALL_TIME"]


def time_a_minute_of_a_day(folder: Path) -> None:
    session, end = record_redmine(folder)
    day = folder / "day.tidemark"
    with day.open("wb") as file:
        arguments = [session, end - LOAD_SECONDS + 15, end - 2, DAY_BYTES]
        seconds = int(subprocess.run([BUILD / "tests/repeat-recording", *map(str, arguments)],
                                     stdout=file, stderr=subprocess.PIPE, check=True).stderr)
    measure.report("2 GB of sampled Redmine lasts (hours)", seconds / 3600)
    with day.open("rb") as file:
        measure.report("the share of it that restates", chunks.restated_share(file.read(100 << 20)))

    for command in ("summary", "report"):
        whole = measure.run([CLI, command, day])
        starts = [seconds * share for share in (0.001, 0.3, 0.6, 0.99)]
        minutes = [measure.run([CLI, command, day, "--from", at, "--to", at + 60]) for at in starts]
        measure.report(f"{command}: the whole (s)", whole.wall)
        measure.report(f"{command}: the whole (GB of memory)", whole.peak_rss / 1e9)
        measure.at_most(f"{command}: the slowest of four minutes, against the whole",
                        max(minute.wall for minute in minutes) / whole.wall, 0.05)
    day.unlink()


def time_ten_million_gcs(folder: Path) -> None:
    """`chart` opens a session as the window does: it reads, indexes and draws it."""
    for processes in (1, 8):
        jobs = {}
        for count in (1_000_000, 10_000_000):
            path = folder / f"{count}.tidemark"
            big_session.write_collections(path, count, processes)
            command = [CLI, "chart", path, "-o", folder / "chart.png"]
            jobs[str(count)] = functools.partial(measure.run, command)
        small, large = ([cost.wall for cost in costs]
                        for costs in measure.interleave(jobs, ROUNDS).values())
        title = f"10,000,000 GCs in {processes} process(es)"
        measure.report(f"{title}: opened (s)", statistics.median(large))
        measure.at_most(f"{title}: against 1,000,000", measure.median_ratio(large, small), 12)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_a_minute_of_a_day(Path(folder))
        time_ten_million_gcs(Path(folder))


if __name__ == "__main__":
    main()
