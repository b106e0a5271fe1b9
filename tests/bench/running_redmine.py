"""Redmine under load, recorded for 10 s three times over: by attaching, and through standby.

The truth is a middleware that logs each request with Ruby's own clock and GC.count, and that times
a method of its own. Name `attach` or `standby` to run only that.
"""

import bisect
import contextlib
import json
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bench import measure
from support import puma, redmine
from support.listed_requests import listed
from support.places import CLI
from support.tidemark import Tidemark

SECONDS, SESSIONS = 10, 3
EDGE_SECONDS = 0.005  # a request this near the start or end may fall on either side
COLLECTORS: dict[str, list[str]] = {
    "no collector": [], "a wide wildcard and a typo": ["*Controller#*", "typo"],
}

Row = dict[str, Any]
Record = Callable[[Tidemark, int, Path, float], None]


def attach(tidemark: Tidemark, pid: int, session: Path, seconds: float) -> None:
    tidemark.run("attach", pid, "--duration", seconds, "-o", session)


def control(tidemark: Tidemark, pid: int, session: Path, seconds: float) -> None:
    tidemark.run("control", pid, "start", "-o", session)
    time.sleep(seconds)
    tidemark.run("control", pid, "stop")


@contextlib.contextmanager
def loading(server: redmine.Server, name: str) -> Iterator[None]:
    """Four clients, without a pause for longer than it takes them to start."""
    done, failures = threading.Event(), []

    def load() -> None:
        while not done.is_set():
            try:
                server.load(60, 2)
            except Exception as error:
                failures.append(error)
                return

    threads = [threading.Thread(target=load) for _ in range(2)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        done.set()
        for thread in threads:
            thread.join()
    measure.at_most(f"{name}: clients with a failed request", len(failures), 0)


def start_of(row: Row) -> float:
    return float(row["start"])


def nearest(rows: list[Row], start: float) -> Row:
    at = bisect.bisect(rows, start, key=start_of)
    return min(rows[max(at - 1, 0):at + 1], key=lambda row: abs(start_of(row) - start))


def find_origin(requests: list[Row], rows: list[Row]) -> float:
    """When the session began on Redmine's clock: the shift that lays its requests on the log's."""
    def misfit(origin: float) -> float:
        starts = [origin + request["start"] for request in requests]
        return float(sum(abs(nearest(rows, start)["start"] - start) for start in starts))

    return float(min((row["start"] - requests[0]["start"] for row in rows), key=misfit))


def check(tidemark: Tidemark, name: str, session: Path, rows: list[Row]) -> None:
    summary = tidemark.summary(session)
    measure.at_most(f"{name}: warnings", len(summary["warnings"]) + (not summary["complete"]), 0)
    requests = sorted((request for request in listed(session)["requests"]
                       if not request["unfinished"]), key=start_of)
    origin = find_origin(requests, rows)
    first, last = requests[0]["start"], max(row["start"] + row["duration"] for row in requests)
    measure.at_least(f"{name}: seconds from first request to last", last - first, 0.8 * SECONDS)

    own = [row for row in rows if origin + first - EDGE_SECONDS <= row["start"]
           and row["end"] <= origin + last + EDGE_SECONDS]
    counts, own_counts = (Counter(row["label"] for row in side) for side in (requests, own))
    measure.at_most(f"{name}: requests miscounted, of {len(own)}",
                    ((counts - own_counts) + (own_counts - counts)).total(), 0)
    latency = sum(request["duration"] for request in requests)
    own_latency = sum(row["end"] - row["start"] for row in own)
    measure.at_most(f"{name}: latency, % off", 100 * abs(latency / own_latency - 1), 1)

    # Between the starts of two requests, at each of which the log has GC.count.
    span = [own[0]["start"] - origin, own[-1]["start"] - origin]
    flags = ["--from", f"{span[0]:.6f}", "--to", f"{span[1]:.6f}"]
    gcs = tidemark.summary(session, *flags)["gc"]["count"]
    own_gcs = own[-1]["gc_count"] - own[0]["gc_count"]
    measure.at_most(f"{name}: GCs miscounted, of {own_gcs}", abs(gcs - own_gcs), 0)

    low, high = own[0]["start"], own[-1]["start"]
    spun = sum(max(0, min(row["start"] + row["spin"], high) - max(row["start"], low))
               for row in rows)
    profiles = tidemark.json("report", session, "--format", "json", *flags)["thread_profiles"]
    sampled = sum(method["total_time"] for profile in profiles for method in profile["methods"]
                  if method["name"] == "Logbook#spin")
    measure.at_most(f"{name}: a method's time, % off", 100 * abs(sampled / spun - 1), 5)


def run(name: str, record: Record, prefix: list[str | Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark, log = Tidemark(Path(folder)), Path(folder) / "logbook"
        sessions = [tidemark.folder / f"{number}.tidemark" for number in range(SESSIONS)]
        initializer = (redmine.SCRIPTS / "logbook.rb").read_text()
        env = {**tidemark.env, "LOGBOOK": str(log)}
        with redmine.serve(tidemark.folder, prefix, env, initializer) as server:
            server.load(40)
            with loading(server, name):
                for session in sessions:
                    record(tidemark, server.pid, session, SECONDS)
                # Every instruction is rewritten for this, and then put back.
                settings = tidemark.settings_file
                settings.parent.mkdir(parents=True, exist_ok=True)
                settings.write_text("[Tidemark]\nversion=1\n[Record]\nmode=trace\n")
                record(tidemark, server.pid, tidemark.folder / "trace.tidemark", 1)
                settings.unlink()
            server.load(40)
            stop_url = f"http://127.0.0.1:{server.port}/longest-stop"
            for label, names in COLLECTORS.items():
                if names:
                    tidemark.run("collectors", "add", *names)
                puma.get(stop_url)
                record(tidemark, server.pid, tidemark.folder / f"{len(names)}-idle.tidemark", 1)
                measure.report(f"{name}: longest stop with {label}, ms of CPU",
                               1000 * float(puma.get(stop_url)))
        rows = sorted(json.loads(log.read_text()), key=start_of)
        for number, session in enumerate(sessions, 1):
            check(tidemark, f"{name} {number}", session, rows)


def main() -> None:
    if "standby" not in sys.argv[1:]:
        run("attach", attach, [])
    if "attach" not in sys.argv[1:]:
        run("standby", control, [CLI, "record", "--standby", "--"])


if __name__ == "__main__":
    main()
