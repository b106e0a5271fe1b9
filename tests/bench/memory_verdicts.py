"""Whether the memory verdict, its line and its holder are right for programs that are known: on
each Ruby, with and without --heap, and with the advice followed.

TIDEMARK_BENCH_PROGRAMS and TIDEMARK_BENCH_RUBIES choose some, as "closure boot" and "3.1 4.0".
"""

import itertools
import os
import tempfile
from pathlib import Path

from bench.measure import at_most
from support import memory_programs as programs
from support.places import rubies
from support.tidemark import Tidemark


def is_chosen(name: str, variable: str) -> bool:
    return name in os.environ.get(variable, name).split()


def count_faults(tidemark: Tidemark, ruby: str, heap: bool) -> tuple[int, int]:
    """The runs that were misjudged, and all."""
    every = [*programs.CASE_PROGRAMS, *programs.OWN_PROGRAMS, *programs.SHAPE_PROGRAMS,
             *programs.TABLE_PROGRAMS, *programs.HIDDEN_PROGRAMS]
    runs = [(program, fixed) for program, fixed in itertools.product(every, (False, True))
            if is_chosen(program.name, "TIDEMARK_BENCH_PROGRAMS")
            and (program.can_be_fixed or not fixed)]
    wrong = 0
    for program, fixed in runs:
        outcome = programs.record(tidemark, ruby, program, heap, fixed)
        faults = programs.faults(program, outcome, heap, fixed)
        if faults:
            print(f"  {program.name}{', fixed' * fixed}: {'; '.join(faults)}", flush=True)
        wrong += bool(faults)
        outcome.findings.session.unlink()
    return wrong, len(runs)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        for ruby, heap in itertools.product(rubies(), (False, True)):
            if is_chosen(ruby.label.removeprefix("ruby"), "TIDEMARK_BENCH_RUBIES"):
                wrong, count = count_faults(tidemark, ruby, heap)
                at_most(f"{ruby.label}{', --heap' * heap}: misjudged, of {count} runs", wrong, 0)


if __name__ == "__main__":
    main()
