"""Redmine's requests, found with no collector: their figures, two planted faults, and the cost.

The truth is a middleware that reads Ruby's own clocks. The cost is the server's CPU time over that
of Redmine in plain Ruby. Recording in GC mode without GC data leaves only states, labels and
queries, so that ratio is their whole cost.
"""

import tempfile
from pathlib import Path
from typing import Any

from bench import measure, redmine_cost
from support import planted_redmine
from support.tidemark import Tidemark

REQUESTS = 300
STARTS = 3
STATES_AND_LABELS, EVERYTHING = "states and labels", "sampling and GC data"
FLAGS: dict[str, list[str]] = {
    STATES_AND_LABELS: ["--mode", "gc", "--no-gc-data"], EVERYTHING: [],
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


def check_cost(tidemark: Tidemark) -> None:
    starts = redmine_cost.cpu_of_starts(tidemark, FLAGS, STARTS)
    redmine_cost.report(starts, STATES_AND_LABELS, limit=1.03)
    redmine_cost.report(starts, EVERYTHING)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        record(tidemark, 1)
        check_faults(tidemark, record(tidemark, 4), tidemark.folder / "4.tidemark")
        check_cost(tidemark)


if __name__ == "__main__":
    main()
