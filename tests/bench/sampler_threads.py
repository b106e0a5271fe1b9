"""What sampling costs a busy main thread beside thousands of deep, waiting ones."""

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


def job_seconds(command: list[str | Path]) -> float:
    output = subprocess.run([*command, str(THREADS), str(DEPTH)], check=True, text=True,
                            capture_output=True).stdout
    return float(output.split()[3])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "many_threads.rb"
        source = (CASES / "sampling/many_threads.rb").read_text()
        program.write_text(source.replace("5_000_000", f"{5_000_000 * LONGER}"))
        record: list[str | Path] = [CLI, "record", "--no-settings", "-o", f"{folder}/run", "--"]
        for ruby in rubies():
            times = measure.interleave({"plain": partial(job_seconds, [ruby, program]),
                                        "ours": partial(job_seconds, [*record, ruby, program])},
                                       ROUNDS)
            measure.report(f"{ruby.label}: CPU seconds, plain", statistics.median(times["plain"]))
            measure.report(f"{ruby.label}: sampled / plain",
                           measure.median_ratio(times["ours"], times["plain"]))


if __name__ == "__main__":
    main()
