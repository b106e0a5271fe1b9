"""Kills `attach` at random moments, and attaches as Ruby starts and exits. No harm may come."""

import contextlib
import itertools
import os
import random
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from bench import measure
from support.attaching import (LOOPS, Process, attached, checked_loop, detach, end_loop,
                               is_recorded, read_rest, running, status_of)
from support.places import CLI, Ruby, rubies
from support.tidemark import Tidemark, wait_until

KILLS_PER_PROGRAM = 10
BRIEF_PROGRAMS_PER_RUBY = 20


def is_traced(status: int) -> bool:
    return b"TracerPid:\t0\n" not in os.pread(status, 4096, 0)


def kill_attach(tidemark: Tidemark, program: Process, signals: bool) -> tuple[bool, int]:
    """Whether the kill came while the program was traced, and how many signals that was sent.

    Tracing takes under a millisecond, so two kills in three are aimed at it.
    """
    is_aimed = random.random() < 2 / 3
    n_signals = 0
    with open(f"/proc/{program.pid}/status") as status, running(
            [CLI, "attach", program.pid], cwd=tidemark.folder, env=tidemark.env) as attach:
        kill_at = time.monotonic() + (1 if is_aimed else random.uniform(0, 0.15))
        while (now := time.monotonic()) < kill_at:
            if is_aimed and is_traced(status.fileno()):
                is_aimed, kill_at = False, now + random.uniform(0, 1) ** 2 * 0.0003
            if signals and random.random() < 0.05:
                program.send_signal(signal.SIGRTMAX)
                n_signals += 1
        # Frozen first, only to see where it has got to.
        attach.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, attach.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        return is_traced(status.fileno()), n_signals


def try_program(tidemark: Tidemark, ruby: Ruby, loop: str) -> tuple[int, bool]:
    """How many kills came during tracing, and whether the program was harmed."""
    env = {**tidemark.env, "RUBY_MN_THREADS": "1" if loop == "threads" else "0"}
    with checked_loop(ruby, loop, *ruby.yjit_flags, env=env) as program:
        signals = loop in ("registers", "floats", "threads")
        n_traced = n_signals = 0
        with contextlib.suppress(FileNotFoundError):
            for _ in range(KILLS_PER_PROGRAM):
                was_traced, n_sent = kill_attach(tidemark, program, signals)
                n_traced, n_signals = n_traced + was_traced, n_signals + n_sent
                wait_until(lambda: not is_recorded(program.pid))
        if program.poll() is None:
            with attached(tidemark, program.pid) as attach:
                detach(attach)
            wait_until(lambda: int(status_of(program.pid, "ShdPnd"), 16) == 0)
        ending = end_loop(program)
    is_harmed = ending != (f"{n_signals}\n", 0)
    if is_harmed:
        print(f"{ruby.label}, {loop}: {str(ending)[:500]} after {n_signals} signals")
    return n_traced, is_harmed


def harms_brief_program(tidemark: Tidemark, ruby: Ruby) -> bool:
    """Attaches at once to a program that lives about as long as attaching takes."""
    code = f"kept = Array.new(50_000) {{ [] }}; sleep {random.uniform(0, 0.05):.3f}; print 'end'"
    with running([ruby, "-e", code]) as program:
        time.sleep(random.uniform(0, 0.1))
        result = subprocess.run([CLI, "attach", str(program.pid)], cwd=tidemark.folder,
                                env=tidemark.env, capture_output=True, timeout=60)
        ending = read_rest(program), program.returncode
    is_harmed = ending != ("end", 0) or result.returncode not in (0, 2)
    if is_harmed:
        print(f"{ruby.label}: {str(ending)[:500]}, {result.stderr!r}")
    return is_harmed


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        results = [try_program(tidemark, *pair) for pair in itertools.product(rubies(), LOOPS)]
        measure.at_least("kills of attach", len(results) * KILLS_PER_PROGRAM, 300)
        measure.at_least("  of those, while the program was traced", sum(n for n, _ in results), 30)
        measure.at_most("  programs harmed", sum(is_harmed for _, is_harmed in results), 0)
        brief = [harms_brief_program(tidemark, ruby) for ruby in rubies() * BRIEF_PROGRAMS_PER_RUBY]
        measure.report("attaches to a program that is starting or exiting", len(brief))
        measure.at_most("  programs harmed", sum(brief), 0)


if __name__ == "__main__":
    main()
