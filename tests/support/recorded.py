"""Reads figures out of a session through the command line."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Mapping

MODES = ["gc", "sample", "trace"]
WAIT_FRAMES = {"(waiting for the GVL)", "(waiting for GC)", "(waiting)"}  # there by chance

# Runs a GC, which shows whether collection is ON.
PROBE = """
def probe(label)
  GC.start(full_mark: false)
  $stdout.syswrite("#{Process.pid} #{GC.count} #{label}\\n")
end
"""

# Only the window can pause, so a program sets TmControl.paused as that would.
PAUSE = """
def pause(flag) = File.write("#{ENV['TIDEMARK_RECORDING']}/control", flag.chr, 32)
"""


@dataclass
class Figures:
    calls: int = 0
    total: float = 0
    self: float = 0
    allocations: int = 0


def collector_flags(*names):
    """A leading "-" makes a name a Don't Collect."""
    return [
        flag
        for name in names
        for flag in (("--dont-collect", name[1:]) if name.startswith("-") else ("--collect", name))
    ]


def thread_profiles(tidemark, session):
    return tidemark.json("report", session, "--format", "json")["thread_profiles"]


def methods(tidemark, session, thread=None):
    """Figures by method name, summed over threads."""
    found = defaultdict(Figures)
    for profile in thread_profiles(tidemark, session):
        for method in profile["methods"] if thread in (None, profile["thread_name"]) else []:
            figures = found[method["name"]]
            figures.calls += method["total_calls"] or 0
            figures.total += method["total_time"]
            figures.self += method["self_time"]
            figures.allocations += method.get("self_allocations") or 0
    return dict(found)


def own_times_with_waits(profile: Mapping[str, Any]) -> dict[str, float]:
    """One thread's self times by name, with a wait's frame counted as the code that waited."""
    names = {row["id"]: row["name"] for row in profile["methods"]}
    times: dict[str, float] = defaultdict(float)
    for row in profile["methods"]:
        if row["name"] not in WAIT_FRAMES:
            times[row["name"]] += row["self_time"]
        for edge in row["parents"] if row["name"] in WAIT_FRAMES else []:
            times[names[edge["id"]]] += edge["total_time"]
    return dict(times)


def stacks(tidemark, session):
    folded = tidemark.run("export", session, "--format", "folded", "-o", "-").stdout
    return [line.rsplit(" ", 1)[0] for line in folded.splitlines()]


def collections(tidemark, session, *flags):
    return tidemark.json("export", session, "--format", "raw-json", "-o", "-", *flags)


def collector_calls(tidemark, session):
    return {row["name"]: row["calls"] for row in tidemark.summary(session)["collectors"]}


def probed_states(tidemark, result):
    """Each probe's label, and whether collection was ON there."""
    collected = {
        (row["TIDEMARK_PID"], row["TIDEMARK_NUMBER"])
        for row in collections(tidemark, result.session)
    }
    probes = [line.split() for line in result.stdout.splitlines()]
    return [(label, (int(pid), int(number)) in collected) for pid, number, label in probes]
