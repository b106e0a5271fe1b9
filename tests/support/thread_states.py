"""Threads' shares of time by state: as workloads/self_timed.rb saw them, and as Tidemark did."""

import contextlib
import json
import os
import subprocess
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from support import chunks
from support.places import WORKLOADS
from support.tidemark import Tidemark

PROGRAM = WORKLOADS / "self_timed.rb"
FLAGS = ["--initial", "on", "--collect", "Worker*#handle"]
STATES = ["running", "gc", "descheduled", "gvl", "blocked", "waiting"]
_THREAD, _STATES, _IDLE = 5, 29, 40

Times = dict[str, float]  # seconds, or shares, by state
Stretch = tuple[float, float]


@dataclass
class Slice:
    process: int
    thread: int
    name: str
    start: float
    end: float
    times: Times


@contextlib.contextmanager
def beside_a_hog() -> Iterator[list[str]]:
    """Yields the start of a command that shares its processor with a busy loop."""
    pinned = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
    with subprocess.Popen([*pinned, "sh", "-c", 'while kill -0 "$PPID"; do :; done']) as hog:
        try:
            yield pinned
        finally:
            hog.kill()


def _number(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        value |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return value, at


def _numbers(data: bytes) -> list[int]:
    numbers, at = [], 0
    while at < len(data):
        value, at = _number(data, at)
        numbers.append(value)
    return numbers


def records(session: Path) -> Iterator[tuple[int, int, bytes]]:
    """Each one's process, type and fields."""
    for chunk in chunks.split(session.read_bytes()):
        for frame, start, end in chunks.frames(chunk):
            process, at = _number(chunk, start + 12) if frame == chunks.RECORDS else (0, end)
            while at < end:
                length, fields = _number(chunk, at + 1)
                yield process, chunk[at], chunk[fields:fields + length]
                at = fields + length


def count_state_records(session: Path) -> int:
    return sum(kind in (_STATES, _IDLE) for _, kind, _ in records(session))


def slices(session: Path) -> list[Slice]:
    """As the recorder wrote them."""
    names: dict[tuple[int, int], str] = {}
    idle: dict[int, dict[int, str]] = defaultdict(dict)
    found = []
    for process, kind, fields in records(session):
        if kind == _THREAD:
            thread, at = _number(fields, 0)
            names[process, thread] = fields[at + 1:].decode()
        elif kind == _IDLE:
            thread, state = _numbers(fields)
            idle[process][thread] = STATES[state - 1]
        elif kind == _STATES:
            thread, start, length, *parts = [*_numbers(fields), 0]
            idle[process].pop(thread, None)
            spent = {thread: dict(zip(STATES, parts))} if thread else {
                other: {state: length} for other, state in idle[process].items()}
            found += [(process, *item, start, length) for item in spent.items() if length]
    return [Slice(process, thread, names[process, thread], start / 1e9, (start + length) / 1e9,
                  {state: ns / 1e9 for state, ns in times.items() if ns})
            for process, thread, times, start, length in found]


def shares(times: Times) -> Times:
    total = sum(times.values())
    return defaultdict(float, {state: time / total for state, time in times.items()})


def slice_times(session: Path) -> dict[str, Times]:
    threads: dict[str, Times] = defaultdict(lambda: defaultdict(float))
    for found in slices(session):
        for state, seconds in found.times.items():
            threads[found.name][state] += seconds
    return threads


def stack_times(tidemark: Tidemark, session: Path, splits: bool) -> dict[str, Times]:
    threads: dict[str, Times] = defaultdict(lambda: defaultdict(float))
    for state in ["running", "gvl", "blocked"] if splits else ["running", "waiting"]:
        report = tidemark.json("report", session, "--format", "json", "--state", state)
        for profile in report["thread_profiles"]:
            for method in profile["methods"]:
                # On 3.1, a thread whose turn ends in GC.start waits there.
                is_gc = method["name"] in ("(garbage collection)", "(waiting for GC)") or (
                    method["name"] == "GC.start" and state == "running")
                threads[profile["thread_name"]]["gc" if is_gc else state] += method["self_time"]
    return threads


def request_shares(tidemark: Tidemark, session: Path) -> dict[str, Times]:
    threads = {}
    for group in tidemark.json("requests", session, "--json")["groups"]:
        found = {state: share for state, share in group["shares"].items() if share is not None}
        if "gvl" in found:
            del found["waiting"]
        threads[group["label"].removesuffix("#handle")] = found
    return threads


def _overlap(sorted_stretches: list[Stretch], others: list[Stretch]) -> float:
    total = 0.0
    for start, end in others:
        row = max(bisect_left(sorted_stretches, (start,)) - 1, 0)
        while row < len(sorted_stretches) and sorted_stretches[row][0] < end:
            first, last = sorted_stretches[row]
            total += max(min(end, last) - max(start, first), 0)
            row += 1
    return total


def true_times(output: str, splits: bool) -> dict[str, Times]:
    """A thread waits for the GVL while another holds it, unless it is blocked. "unseen" is the rest
    of its life, when no thread saw itself run: mostly the system's delay in waking one."""
    logs = json.loads(output)

    def stretches(name: str, kind: str) -> list[Stretch]:
        return [(start, end) for seen, start, end, _ in logs[name] if seen == kind]

    def length(name: str, kind: str) -> float:
        return sum(end - start for start, end in stretches(name, kind))

    def behind(name: str, kind: str) -> float:
        theirs = [item for other in logs if other != name for item in stretches(other, kind)]
        return (_overlap(stretches(name, "life"), theirs)
                - _overlap(stretches(name, "blocked"), theirs))

    threads = {}
    for name, log in logs.items():
        cpu = sum(used for *_, used in log)
        times = {"running": cpu, "descheduled": length(name, "held") - cpu,
                 "gc": length(name, "gc")}
        if splits:
            times["gc"] += behind(name, "gc")
            times |= {"gvl": behind(name, "held"), "blocked": length(name, "blocked")}
        else:
            times["waiting"] = behind(name, "gc") + behind(name, "held") + length(name, "blocked")
        threads[name] = times | {"unseen": length(name, "life") - sum(times.values())}
    return threads


def waking_shares(output: str) -> dict[str, float]:
    """The share of its life for which each thread had been woken and had no processor yet. The
    program takes that for a wait behind others, and Ruby announces nothing until it is over."""
    found = {}
    for name, log in json.loads(output).items():
        lengths: Times = defaultdict(float)
        for kind, start, end, cpu in log:
            lengths[kind] += end - start - cpu
        found[name] = max(lengths["queued"] - lengths["held"], 0) / lengths["life"]
    return found


def as_in_stacks(times: Times) -> Times:
    return {**times, "running": times["running"] + times["descheduled"], "descheduled": 0}


def error(measured: Times, truth: Times) -> float:
    """The most by which a state's share lies outside what the truth allows."""
    ours, true = shares(measured), shares(truth)
    return max(max(true[state] - ours[state], ours[state] - true[state] - true["unseen"])
               for state in STATES)
