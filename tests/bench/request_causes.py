"""Whether planted delays get their cause on every Ruby, whether the advice on contention for the
GVL works, and what a million requests take to judge."""

import os
import subprocess
import tempfile
from pathlib import Path

from bench.measure import at_most, report, run
from support import planted
from support.made_session import BLOCKED, GVL, RUNNING, MadeSession
from support.places import CASES, CLI, Ruby, rubies
from support.tidemark import Tidemark

CONTENDED = {"gvl_neighbour.rb": "Web#show", "gvl_after_write.rb": "Object#handle"}


def judge_planted(tidemark: Tidemark, ruby: Ruby) -> None:
    one_processor = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    outcomes = {**planted.record(tidemark, ruby, planted.CAUSES),
                **planted.record(tidemark, ruby, ["descheduled"], one_processor)}
    wrong = [name for name, outcome in outcomes.items() if not outcome.is_right]
    for program, method in CONTENDED.items():
        session = tidemark.record([ruby, CASES / "requests" / program], "--collect", method).session
        cause = tidemark.json("requests", session, "--json")["groups"][0]["cause"]
        if cause != ("gvl" if ruby.version >= (3, 2) else "waiting"):
            wrong.append(program)
    count = len(outcomes) + len(CONTENDED)
    at_most(f"{ruby.label}: wrong causes of {count} {' '.join(wrong)}", len(wrong), 0)


def judge_advice(ruby: Ruby) -> None:
    latency = {
        arrangement: float(subprocess.check_output(
            [ruby, str(planted.PROGRAMS / "crowded.rb"), arrangement]))
        for arrangement in ("thread", "process", "priority")
    }
    limits = {"process": 0.1, "priority": 0.3} if ruby.version >= (3, 3) else {"process": 0.1}
    for remedy, limit in limits.items():
        at_most(f"{ruby.label}: latency with the remedy “{remedy}” / without",
                latency[remedy] / latency["thread"], limit)
    threads, processes = (
        float(subprocess.check_output([ruby, str(planted.PROGRAMS / "saturated.rb"), workers]))
        for workers in ("threads", "processes"))
    at_most(f"{ruby.label}: latency with two processes / two threads", processes / threads, 0.75)


def time_a_million(folder: Path) -> None:
    made = MadeSession()
    thread = made.thread()
    for number in range(1_000_000):
        times = {RUNNING: 0.001, BLOCKED: number * 7919 % 1000 / 1e6,
                 GVL: 0.005 * (number % 97 == 0)}
        made.request(thread, f"Shop#page{number % 20}", number / 100, times)
    session = made.write(folder / "million.tidemark")
    reading = run([CLI, "summary", session]).cpu
    for command in ("requests", "findings"):
        cost = run([CLI, command, session]).cpu
        report(f"1,000,000 requests: {command}, CPU seconds", cost)
        report(f"1,000,000 requests: {command} / summary", cost / reading)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for ruby in rubies():
            judge_planted(Tidemark(Path(folder)), ruby)
            judge_advice(ruby)
        time_a_million(Path(folder))


if __name__ == "__main__":
    main()
