"""What a dormant recorder costs: before its first session, after one, and as Ruby starts.

The programs of a round share one processor, so that a machine whose speed wanders slows all alike.
Each reports the CPU time of its work, and a figure is the median of the rounds' ratios.
"""

import contextlib
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from bench import measure
from support import dormant
from support.places import WORKLOADS, Ruby, rubies
from support.tidemark import Tidemark

ROUNDS = int(os.environ.get("TIDEMARK_BENCH_ROUNDS", 7))
SCALES = {"alloc.rb": 10, "calls.rb": 15}

# A few objects more can change the number of GCs in a small heap, so the ballast varies.
PROGRAM = """
require ARGV[0]
$ballast = Array.new(Integer(ARGV[2])) { Object.new }
WORKLOAD.run(1)
$stdout.syswrite("\\n")
$stdin.gets
start = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
WORKLOAD.run(Integer(ARGV[1]))
puts Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - start
"""


def run_round(command: list[str], control: bytes) -> dict[str, float]:
    with contextlib.ExitStack() as stack:
        idle, used = (dormant.Launcher(Path(stack.enter_context(tempfile.TemporaryDirectory())))
                      for _ in range(2))
        programs = {}
        envs: dict[str, dict[str, str]] = {
            "plain": {}, "standby": idle.env, "after a session": used.env}
        for name, env in envs.items():
            programs[name] = program = stack.enter_context(subprocess.Popen(
                command, env={**os.environ, **env}, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            assert program.stdout and program.stdout.readline()
            os.sched_setaffinity(program.pid, {max(os.sched_getaffinity(0))})
        used.open_session(control).stop()
        time.sleep(0.2)
        for program in programs.values():
            assert program.stdin
            program.stdin.close()
        times = {name: float(program.stdout.read()) for name, program in programs.items()
                 if program.stdout}
    return times


def measure_work(ruby: Ruby, workload: str, control: bytes) -> None:
    command = [ruby, *ruby.yjit_flags, "-e", PROGRAM, str(WORKLOADS / workload)]
    rounds = [run_round([*command, str(SCALES[workload]), str(3000 * number)], control)
              for number in range(ROUNDS)]
    for name in ("standby", "after a session"):
        ratio = statistics.median(times[name] / times["plain"] for times in rounds)
        label = " ".join([ruby.label, *ruby.yjit_flags])
        measure.at_most(f"{label}, {workload}: {name} / plain", ratio, 1.01)


def measure_boot(ruby: Ruby, folder: Path) -> None:
    env, command = dormant.Launcher(folder).env, [ruby, "-e", "0"]
    costs = measure.interleave({"plain": lambda: measure.run(command),
                                "standby": lambda: measure.run(command, env)}, 3 * ROUNDS)
    pairs = list(zip(costs["standby"], costs["plain"]))
    measure.report(f"{ruby.label}: standby adds to Ruby's start, ms of CPU time",
                   statistics.median(ours.cpu - plain.cpu for ours, plain in pairs) * 1e3)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        control = dormant.control_file(Tidemark(Path(name)), "--mode", "sample")
        for ruby in rubies():
            for workload in SCALES:
                measure_work(ruby, workload, control)
            measure_boot(ruby, Path(name))


if __name__ == "__main__":
    main()
