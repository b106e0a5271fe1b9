"""Time and allocations by line, beside what programs know of their own lines, on each Ruby."""

import tempfile
from pathlib import Path

from bench import measure
from support import known_lines
from support.places import rubies
from support.tidemark import Tidemark

SECONDS = 2
# The lines of one call take a few microseconds together, and about a tenth of one.
STRAIGHT_LINES = {"long": [40, 160, 80, 120], "short": [1, 4, 2, 3]}


def points_off(tidemark: Tidemark, ruby: list[str], source: str, key: str, *flags: str) -> float:
    result = tidemark.record([*ruby, "--disable-gems", tidemark.write(source), SECONDS], *flags)
    report = tidemark.json("report", result.session, "--lines", "--format", "json")
    found = known_lines.reported(report, source, key)
    if not any(found.values()):
        return 100
    return known_lines.points_off(known_lines.truth(result.stdout), found)


def check(tidemark: Tidemark, ruby: list[str], label: str) -> None:
    measure.at_most(f"{label}: points off, lines that call",
                    points_off(tidemark, ruby, known_lines.TIMED, "total_time"), 6)
    measure.at_most(f"{label}: points off, allocations", points_off(
        tidemark, ruby, known_lines.COUNTED, "self_allocations", "--allocations"), 4)
    for name, lengths in STRAIGHT_LINES.items():
        source = known_lines.straight_program(lengths)
        measure.report(f"{label}: points off, {name} lines of arithmetic",
                       points_off(tidemark, ruby, source, "self_time"))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        for ruby in rubies():
            for flags in [[], ruby.yjit_flags] if ruby.yjit_flags else [[]]:
                check(tidemark, [ruby, *flags], " ".join([ruby.label, *flags]))


if __name__ == "__main__":
    main()
