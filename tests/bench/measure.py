"""Times commands against each other in interleaved rounds, and reports ratios."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from typing import Callable, Mapping, Sequence, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, children included
    peak_rss: int  # bytes


def run(command: Sequence[object], env: Mapping[str, str] | None = None) -> Cost:
    words = [str(word) for word in command]
    start = time.perf_counter()
    child = subprocess.Popen(
        words, env={**os.environ, **(env or {})},
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(child.pid, 0)
    wall = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise subprocess.CalledProcessError(child.returncode, words)
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def interleave(jobs: Mapping[str, Callable[[], Result]], rounds: int) -> dict[str, list[Result]]:
    """Runs every job once per round, in alternating order, so that drift hits all alike."""
    results: dict[str, list[Result]] = {name: [] for name in jobs}
    for number in range(rounds):
        for name in list(jobs)[:: -1 if number % 2 else 1]:
            results[name].append(jobs[name]())
    return results


def median_ratio(ours: Sequence[float], peer: Sequence[float]) -> float:
    return statistics.median(a / b for a, b in zip(ours, peer))


def report(name: str, value: float, target: str = "", met: bool = True) -> None:
    verdict = f"{target:>10}  {'met' if met else 'MISSED'}" if target else ""
    print(f"{name:<66}{value:>10.3f}  {verdict}".rstrip(), flush=True)


def at_most(name: str, value: float, limit: float) -> None:
    report(name, value, f"<= {limit:g}", value <= limit)


def at_least(name: str, value: float, limit: float) -> None:
    report(name, value, f">= {limit:g}", value >= limit)
