"""Checks of a session against the GC counts that its processes printed."""

from pathlib import Path
from typing import Any

from support.tidemark import Tidemark

# Ruby code: prints this process's id and its count of GCs, which then stays as it is.
TELL = 'def tell = (GC.disable; $stdout.syswrite("#{$$} #{GC.count}\\n"))\n'


def recorded_counts(summary: dict[str, Any]) -> list[tuple[int, int]]:
    processes = summary["processes"]
    return sorted((p["pid"], p["earlier_gc_count"] + p["gc_count"]) for p in processes)


def told_counts(output: str) -> list[tuple[int, int]]:
    return sorted((int(pid), int(count)) for pid, count in map(str.split, output.splitlines()))


def assert_gate_passes(tidemark: Tidemark, session: Path, metric: str) -> None:
    tidemark.run("compare", "--base", session, "--new", session, "--fail-on", f"{metric}:+0%")


def assert_whole(tidemark: Tidemark, session: Path, output: str) -> dict[str, Any]:
    """Every process that told has all its GCs, nothing is warned of, and the gate takes it."""
    summary: dict[str, Any] = tidemark.summary(session)
    assert summary["warnings"] == [] and summary["complete"]
    assert recorded_counts(summary) == told_counts(output)
    assert_gate_passes(tidemark, session, "allocations")
    return summary


def spools(tidemark: Tidemark) -> list[Path]:
    return list(tidemark.home.glob(".local/state/tidemark/recordings/*/*.spool"))
