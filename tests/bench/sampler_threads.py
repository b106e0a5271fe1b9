"""What recording costs beside thousands of waiting threads: to a busy thread, and to brief ones."""

import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from bench import measure
from support.places import CASES, CLI, rubies

ROUNDS = 5
THREADS, DEPTH = 4000, 300
LONGER = 100  # times the case's own job, which is over in a few samples
FEW, MANY = 100, 5000

# Prints the CPU microseconds that a thread's start and end take. A GC would look at every thread.
BRIEF_THREADS = """
def cpu = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :float_microsecond)
gate = Queue.new
waiting = Array.new(Integer(ARGV[0])) { Thread.new { gate.pop } }
sleep 0.05 until gate.num_waiting == waiting.size
GC.disable
start = cpu
3000.times { Thread.new {}.join }
$stdout.syswrite("#{(cpu - start) / 3000}")
exit!(true)
"""


def job_seconds(command: list[str | Path]) -> float:
    output = subprocess.run([*command, str(THREADS), str(DEPTH)], check=True, text=True,
                            capture_output=True).stdout
    return float(output.split()[3])


def microseconds_per_thread(command: list[str | Path], waiting: int) -> float:
    return float(subprocess.run([*command, "-e", BRIEF_THREADS, str(waiting)], check=True,
                                capture_output=True).stdout)


def busy_thread(folder: Path, record: list[str | Path]) -> None:
    program = folder / "many_threads.rb"
    source = (CASES / "sampling/many_threads.rb").read_text()
    program.write_text(source.replace("5_000_000", f"{5_000_000 * LONGER}"))
    for ruby in rubies():
        times = measure.interleave({"plain": partial(job_seconds, [ruby, program]),
                                    "ours": partial(job_seconds, [*record, ruby, program])},
                                   ROUNDS)
        measure.report(f"{ruby.label}: CPU seconds, plain", statistics.median(times["plain"]))
        measure.report(f"{ruby.label}: sampled / plain",
                       measure.median_ratio(times["ours"], times["plain"]))


def brief_threads(record: list[str | Path]) -> None:
    for ruby in rubies():
        for waiting in (FEW, MANY):
            costs = measure.interleave(
                {"plain": partial(microseconds_per_thread, [ruby], waiting),
                 "sampled": partial(microseconds_per_thread, [*record, ruby], waiting)}, ROUNDS)
            for name, values in costs.items():
                measure.report(f"{ruby.label}: CPU µs a thread beside {waiting}, {name}",
                               statistics.median(values))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        record: list[str | Path] = [CLI, "record", "--no-settings", "-o", f"{folder}/run", "--"]
        busy_thread(Path(folder), record)
        brief_threads(record)


if __name__ == "__main__":
    main()
