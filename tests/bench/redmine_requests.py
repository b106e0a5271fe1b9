"""Redmine's requests, found with no collector: their figures, two planted faults, and the cost.

The truth is a middleware that reads Ruby's own clocks. The cost is the server's CPU time over that
of Redmine in plain Ruby. Recording in GC mode without GC data leaves only states, labels and
queries, so that ratio is their whole cost.
"""

import contextlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench import measure
from support import planted_redmine, redmine
from support.places import CLI
from support.tidemark import Tidemark

REQUESTS = 300
WARM_UP, BATCH, ROUNDS = 60, 20, 30
STATES_AND_LABELS = "states and labels"
FLAGS: dict[str, list[str] | None] = {
    "plain Ruby": None,
    STATES_AND_LABELS: ["--mode", "gc", "--no-gc-data"],
    "sampling, without labels": ["--no-requests"],
    "sampling, with labels": [],
}

Group = dict[str, Any]


def record(tidemark: Tidemark, clients: int) -> dict[str, Group]:
    """Compares each label with the middleware's figures."""
    session = tidemark.folder / f"{clients}.tidemark"
    truth = planted_redmine.record(session, REQUESTS, clients)
    groups = {row["label"]: row for row in tidemark.json("requests", session, "--json")["groups"]}
    counts = {label: group["count"] for label, group in groups.items()}
    wrong = counts.items() ^ {label: spent.count for label, spent in truth.items()}.items()
    measure.at_most(f"{clients} at a time: labels with a wrong count", len(dict(wrong)), 0)

    wall_errors, cpu_errors = [], []
    for label, spent in truth.items():
        wall, shares = groups[label]["latency_ms"]["total"] / 1000, groups[label]["shares"]
        wall_errors.append(abs(wall / spent.wall - 1))
        # A GC is the request's own CPU time unless another request ran it. Its stall is wall time,
        # so on a busy machine this comes out too high.
        least, most = wall * shares["running"], wall * (shares["running"] + shares["gc"])
        cpu = most if clients == 1 else min(max(spent.cpu, least), most)
        cpu_errors.append(abs(cpu / spent.cpu - 1))
    measure.at_most(f"{clients} at a time: wall time, worst % off", 100 * max(wall_errors), 5)
    measure.at_most(f"{clients} at a time: CPU time, worst % off", 100 * max(cpu_errors), 5)
    return groups


def check_faults(tidemark: Tidemark, groups: dict[str, Group], session: Path) -> None:
    slow = groups[planted_redmine.SLOW_LABEL]
    print(slow["verdict"]["text"])
    is_named = slow["cause"] == "waiting" and planted_redmine.SLOW_METHOD in slow["verdict"]["text"]
    measure.at_least("the slow upstream is named with its endpoint", is_named, 1)
    findings = tidemark.json("findings", session, "--json")["findings"]
    texts = [finding["title"] + finding["text"]
             for finding in findings if finding["id"] == "repeated-queries"]
    parts = planted_redmine.REPEATING_LABEL, planted_redmine.REPEATED_QUERY
    is_named = any(all(part in text for part in parts) for text in texts)
    measure.at_least("the N+1 query is named with its endpoint", is_named, 1)


def batch_timer(server: redmine.Server) -> Callable[[], float]:
    process_clock = ~server.pid << 3 | 2  # what clock_getcpuclockid() returns

    def cpu_seconds() -> float:
        before = time.clock_gettime(process_clock)
        server.load(BATCH, 2)
        return time.clock_gettime(process_clock) - before

    server.load(WARM_UP)
    return cpu_seconds


def check_cost(tidemark: Tidemark) -> None:
    with contextlib.ExitStack() as servers:
        timers = {}
        for number, (name, flags) in enumerate(FLAGS.items()):
            folder = tidemark.folder / f"server{number}"
            folder.mkdir()
            prefix: list[str | Path] = [] if flags is None else [
                CLI, "record", "-o", folder / "run.tidemark", *flags, "--"]
            timers[name] = batch_timer(servers.enter_context(
                redmine.serve(folder, prefix, tidemark.env)))
        seconds = measure.interleave(timers, ROUNDS)
    plain = seconds.pop("plain Ruby")
    measure.at_most(f"CPU time over plain Ruby: {STATES_AND_LABELS}",
                    measure.median_ratio(seconds.pop(STATES_AND_LABELS), plain), 1.03)
    for name, ours in seconds.items():
        measure.report(f"CPU time over plain Ruby: {name}", measure.median_ratio(ours, plain))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        record(tidemark, 1)
        check_faults(tidemark, record(tidemark, 4), tidemark.folder / "4.tidemark")
        check_cost(tidemark)


if __name__ == "__main__":
    main()
