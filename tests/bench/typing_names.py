"""The window's CPU time for one keystroke in a collector's name, by the number of rows.

Keys come 0.12 s apart, under Xvfb with software rendering. The settings are saved once, after the
last of them, and that is timed apart. Each figure is the median of fresh windows.
"""

import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from bench import measure
from support.desktop import private_desktop
from support.rule_page import write_rows
from support.tidemark import Tidemark
from support.window import Window, xdotool

ROWS = (1, 200, 2000)
TEXT = "abcdefghij" * 3
ROUNDS = 3


def cpu_ms(window: Any) -> float:
    tasks = Path(f"/proc/{window.process.pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e6


def run_once(window: Any, rows: int) -> tuple[float, float]:
    write_rows(window.tidemark, rows)
    window.start().show_page("collectors").key("ctrl+f", "Return", "Return", "End", "x")
    window.wait(lambda: "#m0x" in window.tidemark.settings_file.read_text())
    time.sleep(2)
    start = cpu_ms(window)
    for key in TEXT:
        xdotool("key", key)
        time.sleep(0.1)
    typed = cpu_ms(window)
    window.wait(lambda: TEXT in window.tidemark.settings_file.read_text())
    time.sleep(1)
    saved = cpu_ms(window)
    window.quit()
    return (typed - start) / len(TEXT), saved - typed


def main() -> None:
    with tempfile.TemporaryDirectory() as name, private_desktop() as desktop:
        window = Window(Tidemark(Path(name)), desktop)
        try:
            jobs = {f"{rows:,}": partial(run_once, window, rows) for rows in ROWS}
            results = measure.interleave(jobs, ROUNDS)
        finally:
            window.kill()
    for rows, rounds in results.items():
        keystrokes, saves = zip(*rounds)
        measure.report(f"{rows} rows: a keystroke (CPU ms)", statistics.median(keystrokes))
        ratio = measure.median_ratio(keystrokes, [keystroke for keystroke, _ in results["1"]])
        measure.at_most(f"{rows} rows: against 1 row", ratio, 1.5)
        measure.report(f"{rows} rows: the save after a pause (CPU ms)", statistics.median(saves))


if __name__ == "__main__":
    main()
