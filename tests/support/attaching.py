"""Programs that were started without Tidemark, and `attach` on them."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from support.places import BUILD, CLI
from support.tidemark import Tidemark

Process = subprocess.Popen[str]

# Each of these repeats a piece of work that checks itself, until SIGUSR1. It then prints how many
# times it got SIGRTMAX. Anything else that it prints is a fault.
CHECKED_LOOP = """
$stdout.sync = true
require "%s/tests/watchful_native.so"
$signals = 0
trap("CHLD") { puts "SIGCHLD" }
trap(%d) { $signals += 1 }
trap("USR1") { puts $signals; exit }
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def lasts(seconds) = (start = now; yield; "ended early" if now - start < seconds)
def sum = (1..20_000).sum { Math.sqrt(_1) * Math.sin(_1) }
def words = (1..2000).map { "word #{_1}" }.sort.join.sum
SUM, WORDS, PIPE = sum, words, IO.pipe
def check = loop { fault = yield; puts fault if fault }
puts "ready"
""" % (BUILD, signal.SIGRTMAX)
LOOPS = {
    "sleep": "check { sleep; 'woke' }",
    "short waits": "check { lasts(0.02) { sleep 0.01; IO.select([PIPE[0]], nil, nil, 0.01) } }",
    "native waits": "check { wait_natively }",
    "registers": "check { hold_registers }",
    "floats": "check { 'wrong sum' if sum != SUM }",
    "threads": "Thread.new { check { 'wrong' if words != WORDS } }\n"
               "check { Fiber.new { 'wrong' if words != WORDS }.resume }",
}


@contextlib.contextmanager
def running(command: list[Any], **options: Any) -> Iterator[Process]:
    """A process with pipes, whose whole group is killed afterwards."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([str(word) for word in command], text=True, bufsize=1,
                          start_new_session=True, **(pipes | options)) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def read_line(process: Process) -> str:
    assert process.stdout
    return process.stdout.readline().strip()


def read_rest(process: Process) -> str:
    assert process.stdout
    text = process.stdout.read()
    process.wait()
    return text


@contextlib.contextmanager
def checked_loop(ruby: str, name: str, *flags: str, **options: Any) -> Iterator[Process]:
    command = [ruby, "--disable-gems", *flags, "-e", CHECKED_LOOP + LOOPS[name]]
    with running(command, **options) as program:
        assert read_line(program) == "ready"
        yield program


def end_loop(program: Process) -> tuple[str, int]:
    """What it printed, and its exit status."""
    program.send_signal(signal.SIGUSR1)
    return read_rest(program), program.returncode


@contextlib.contextmanager
def attached(tidemark: Tidemark, pid: int, *flags: object, cli: Path = CLI,
             **options: Any) -> Iterator[Process]:
    """Yields once recording has begun. The session is attached.tidemark."""
    command = [cli, "attach", pid, "-o", "attached.tidemark", *flags]
    with running(command, cwd=tidemark.folder, env=tidemark.env, **options) as attach:
        line = read_line(attach)
        assert line == f"tidemark-cli: Recording of process {pid} has begun.", line
        yield attach


def detach(attach: Process, number: int = signal.SIGINT) -> None:
    attach.send_signal(number)
    said = read_rest(attach)
    assert attach.returncode == 0, said


def status_of(pid: int, field: str) -> str:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(line.split()[1] for line in lines if line.startswith(field + ":"))


def is_recorded(pid: int) -> bool:
    return ".spool" in Path(f"/proc/{pid}/maps").read_text()
