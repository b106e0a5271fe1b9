"""Redmine's requests, found with no collector: their figures, two planted faults, and the cost.

The truth is a middleware that reads Ruby's own clocks. The cost is the server's CPU time over that
of Redmine in plain Ruby. Recording in GC mode without GC data leaves only states, labels and
queries, so that ratio is their whole cost.
"""

import contextlib
import statistics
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
STARTS, WARM_UP, ROUNDS, BATCH = 7, 40, 8, 20
STATES_AND_LABELS = "states and labels"
FLAGS: dict[str, list[str] | None] = {
    "plain Ruby": None,
    STATES_AND_LABELS: ["--mode", "gc", "--no-gc-data"],
    "with sampling and GC data": [],
}

Group = dict[str, Any]


def own_gc_seconds(tidemark: Tidemark, session: Path, label: str) -> float:
    """A label's share of GC also has its waits for other requests' stalls, which cost it no CPU."""
    report = tidemark.json("report", session, "--format", "json", "--request", label)
    return float(sum(method["self_time"] for profile in report["thread_profiles"]
                     for method in profile["methods"] if method["name"] == "(garbage collection)"))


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
        # A stall is wall time, so on a busy machine this comes out too high.
        cpu = wall * shares["running"] + own_gc_seconds(tidemark, session, label)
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


def cost_ratios(tidemark: Tidemark, start: int) -> dict[str, float]:
    """Of one fresh start of each server."""
    with contextlib.ExitStack() as servers:
        timers = {}
        for number, (name, flags) in enumerate(FLAGS.items()):
            folder = tidemark.folder / f"server{start}-{number}"
            folder.mkdir()
            prefix: list[str | Path] = [] if flags is None else [
                CLI, "record", "-o", folder / "run.tidemark", *flags, "--"]
            timers[name] = batch_timer(servers.enter_context(
                redmine.serve(folder, prefix, tidemark.env)))
        seconds = measure.interleave(timers, ROUNDS)
    plain = seconds.pop("plain Ruby")
    return {name: measure.median_ratio(ours, plain) for name, ours in seconds.items()}


def check_cost(tidemark: Tidemark) -> None:
    """Two starts of one server differ by more than the target, so it takes several."""
    starts = [cost_ratios(tidemark, start) for start in range(STARTS)]
    for name in starts[0]:
        ratios = sorted(start[name] for start in starts)
        title = f"CPU over plain Ruby, {ratios[0]:.3f} to {ratios[-1]:.3f}: {name}"
        if name == STATES_AND_LABELS:
            measure.at_most(title, statistics.median(ratios), 1.03)
        else:
            measure.report(title, statistics.median(ratios))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        record(tidemark, 1)
        check_faults(tidemark, record(tidemark, 4), tidemark.folder / "4.tidemark")
        check_cost(tidemark)


if __name__ == "__main__":
    main()
