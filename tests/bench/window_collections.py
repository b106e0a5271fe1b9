"""The real window on a session of 1,000,000 GCs, under Xvfb with software rendering.

Opening lasts until the chart tells a screen reader that all are in view. Searching the window for
the chart takes half a second, so the way to it is learnt beforehand, in another window. Memory is
peak RSS less the empty window's. A block is the longest wait for the main loop to answer a D-Bus
call, asked over and over. Each figure is the median of five fresh windows.
"""

import re
import statistics
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator

from bench import big_session, measure
from support.desktop import private_desktop
from support.results import ResultsPages
from support.tidemark import Tidemark
from support.window import Window, xdotool

COLLECTIONS = 1_000_000
PROCESSES = 8
ROUNDS = 5
LIMITS = {"(s)": 1, "(MB)": 300, "(ms)": 100}


def status_bytes(window: Any, key: str) -> int:
    lines = Path(f"/proc/{window.process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(key))


def wait_until_idle(window: Any) -> None:
    def ticks() -> int:
        return sum(map(int, Path(f"/proc/{window.process.pid}/stat").read_text().split()[13:15]))

    def idle() -> bool:
        """Answering the calls that look for blocks can take a tenth of a slow core."""
        before = ticks()
        time.sleep(0.5)
        return ticks() - before <= 8

    window.wait(idle, "the window to fall idle")


@contextmanager
def watching(window: Any, figures: dict[str, float], what: str) -> Iterator[None]:
    done = threading.Event()
    waits = []

    def ask() -> None:
        while not done.wait(0.004):
            start = time.perf_counter()
            window.get("Accessible", "ChildCount")
            waits.append(time.perf_counter() - start)

    asker = threading.Thread(target=ask)
    asker.start()
    try:
        yield
        wait_until_idle(window)
    finally:
        done.set()
        asker.join()
    figures[f"longest block, {what} (ms)"] = max(waits) * 1000


def learn_way_to_chart(window: Any, session: Path) -> list[int]:
    """Gives each widget's place among its siblings, from the application down to the chart."""
    chart = ResultsPages(window.start(session, size=(1280, 800))).chart
    widget, way = window, []
    while widget.path != chart.path:
        place, widget = next((place, child) for place, child in enumerate(widget.children)
                             if any(inner.path == chart.path for inner in child.walk()))
        way.append(place)
    window.quit()
    return way


def describe_chart(window: Any, way: list[int]) -> str:
    widget = window
    for place in way:
        children = widget.children
        if place >= len(children):
            return ""
        widget = children[place]
    return str(widget.description)


def open_once(window: Any, session: Path, way: list[int]) -> tuple[dict[str, float], int]:
    """Also gives the empty window's RSS."""
    figures: dict[str, float] = {}
    window.start(size=(1280, 800))
    wait_until_idle(window)
    empty = status_bytes(window, "VmRSS")

    with watching(window, figures, "opening"):
        start = time.perf_counter()
        window.open(session)
        window.wait(lambda: window.children[0].name != "Tidemark")
        window.wait(lambda: f"{COLLECTIONS:,} GCs in view" in describe_chart(window, way))
        figures["opened (s)"] = time.perf_counter() - start
    figures["above the empty window, timeline (MB)"] = (status_bytes(window, "VmHWM") - empty) / 1e6
    return figures, empty


def open_and_quit(window: Any, session: Path, way: list[int]) -> dict[str, float]:
    figures, _ = open_once(window, session, way)
    window.quit()
    return {f"{PROCESSES} processes: {name}": value for name, value in figures.items()}


def run_once(window: Any, session: Path, way: list[int]) -> dict[str, float]:
    figures, empty = open_once(window, session, way)
    pages = ResultsPages(window)
    pages.focus_chart()
    with watching(window, figures, "zooming and selecting"):
        xdotool("key", "--delay", 80, "ctrl+a", "Escape", "l", *["plus"] * 18, "0", "Escape")
    with watching(window, figures, "showing the table"):
        window.show_page("collections")
    heading = pages.show_collections().find(re.compile("^Pause$"), "label")
    with watching(window, figures, "sorting"):
        heading.click()
    heading.click(y=2.2)
    wait_until_idle(window)
    with watching(window, figures, "scrolling"):
        xdotool("key", "--delay", 400, "Page_Down", "Page_Down", "End", "Page_Up", "Home")
    figures["above the empty window, sorted (MB)"] = (status_bytes(window, "VmHWM") - empty) / 1e6
    window.quit()
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as name, private_desktop() as desktop:
        session, forked = Path(name) / "large.tidemark", Path(name) / "forked.tidemark"
        big_session.write_collections(forked, COLLECTIONS, PROCESSES)
        big_session.write_collections(session, COLLECTIONS)
        window = Window(Tidemark(Path(name)), desktop)
        try:
            way = learn_way_to_chart(window, session)
            rounds = [run_once(window, session, way) | open_and_quit(window, forked, way)
                      for _ in range(ROUNDS)]
        finally:
            window.kill()
    for figure in rounds[0]:
        value = statistics.median(figures[figure] for figures in rounds)
        measure.at_most(figure, value, LIMITS[figure.split()[-1]])


if __name__ == "__main__":
    main()
