"""How often a gate on allocations and gc_count is right, on each Ruby."""

import subprocess
import tempfile
from pathlib import Path

from bench.measure import at_least, run
from support.places import CLI, FIXTURES, rubies

RUNS = 20
ITEMS = 200_000
GATE = ["--fail-on", "allocations:+5%", "--fail-on", "gc_count:+5%", "--no-settings"]


def record(ruby: str, items: int, session: Path) -> Path:
    run([CLI, "record", "--no-settings", "-o", session, "--",
         ruby, FIXTURES / "findings/items.rb", items])
    return session


def gate(base: Path, new: Path) -> int:
    command = [str(CLI), "compare", "--base", str(base), "--new", str(new), *GATE]
    return subprocess.run(command, stdout=subprocess.DEVNULL).returncode


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        new = Path(folder, "new.tidemark")
        for ruby in rubies():
            base = record(ruby, ITEMS, Path(folder, "base.tidemark"))
            for name, items, status in [("unchanged runs that pass", ITEMS, 0),
                                        ("runs with 10% more that fail", ITEMS * 11 // 10, 1)]:
                right = sum(gate(base, record(ruby, items, new)) == status for _ in range(RUNS))
                at_least(f"{ruby.label}: {name}, of {RUNS}", right, RUNS)


if __name__ == "__main__":
    main()
