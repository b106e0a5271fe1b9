"""Begins and ends sessions as fast as a restless program follows. No harm may come."""

import contextlib
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import measure
from support import dormant
from support.attaching import Process, read_line, running
from support.places import TESTS, Ruby, rubies
from support.tidemark import Tidemark

SECONDS = float(os.environ.get("TIDEMARK_RESTART_SECONDS", 6))  # for each program
PATIENCE = 30
SETTINGS = [
    ["--mode", "gc"],
    ["--mode", "sample", "--interval", "1", "--allocations"],
    ["--mode", "sample", "--heap", "--collect", "Shop#*", "--dont-collect", "Shop#price"],
    ["--mode", "trace", "--allocations"],
    ["--mode", "trace", "--heap", "--collect", "words", "--collect", "Integer#to_s"],
]
COMMON = "fibers abandoned threads kills throws signals naps classes finalizers"
PROGRAMS = {
    # Plain Ruby 3.4 can hang in a child that is forked as another thread wakes, so none does.
    "processes": f"{COMMON} forks thread_forks execs daemons spawns",
    "compaction": f"{COMMON} helper timeouts compaction auto_compact overflows tracepoints",
    "tracing": "helper fibers threads classes tracepoints stepping tracing coverage scheduler",
    "M:N threads": f"{COMMON} helper timeouts spawns",
    "Ractors": "helper fibers threads naps classes ractors",
}


def follows(program: Process, session: dormant.Session, is_in: bool) -> bool:
    deadline = time.monotonic() + PATIENCE
    while program.poll() is None and time.monotonic() < deadline:
        if (f"{session.folder}/" in Path(f"/proc/{program.pid}/maps").read_text()) == is_in:
            return True
        time.sleep(0.003)
    return False


def restart(program: Process, launcher: dormant.Launcher, controls: list[bytes]) -> tuple[int, str]:
    """How many sessions there were, and what went wrong. The last is left open."""
    deadline = time.monotonic() + SECONDS
    count = 0
    while True:
        session = launcher.open_session(random.choice(controls), n_processes=0)
        if not follows(program, session, True):
            notes = "".join(path.read_text() for path in session.folder.glob("unsupported"))
            return count, f"it did not join. {notes}"
        count += 1
        if time.monotonic() > deadline:
            return count, ""
        time.sleep(random.uniform(0, 0.3) ** 2)
        session.ask_to_stop()
        # Otherwise the next one opens while this is being taken down.
        if random.random() < 0.5 and not follows(program, session, False):
            return count, "it did not leave"


def try_program(ruby: Ruby, name: str, controls: list[bytes]) -> tuple[int, bool]:
    """How many sessions there were, and whether the program was harmed."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        launcher = dormant.Launcher(Path(folder))
        env = {**os.environ, **launcher.env, "RUBY_MN_THREADS": str(int(name == "M:N threads"))}
        command = [ruby, "--disable-gems", *ruby.yjit_flags, TESTS / "bench/restless.rb",
                   *PROGRAMS[name].split()]
        with running(command, env=env) as program:
            assert read_line(program) == "ready"
            count, fault = restart(program, launcher, controls)
            said = "it hangs"
            with contextlib.suppress(subprocess.TimeoutExpired):
                said = program.communicate(timeout=PATIENCE)[0]
    is_harmed = (fault, said, program.returncode) != ("", "done\n", 0)
    if is_harmed:
        print(f"{ruby.label}, {name}, session {count}: {fault} (exit {program.returncode})",
              said[:9000], sep="\n", file=sys.stderr)
    return count, is_harmed


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        controls = [dormant.control_file(Tidemark(Path(folder)), *flags) for flags in SETTINGS]
    for ruby in rubies():
        results = [try_program(ruby, name, controls) for name in PROGRAMS]
        measure.report(f"{ruby.label}: sessions", sum(count for count, _ in results))
        measure.at_most("  programs harmed", sum(is_harmed for _, is_harmed in results), 0)


if __name__ == "__main__":
    main()
