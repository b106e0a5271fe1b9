"""The real window on a session of 1,000,000 requests, under Xvfb with software rendering.

Most have one label, so that the plot has its worst case. The slowest has a hundred queries. Blocks
and memory are measured as in window_collections. Each figure is the median of three fresh windows.
"""

import random
import re
import statistics
import tempfile
from pathlib import Path
from typing import Any

from bench import measure
from bench.window_collections import LIMITS, status_bytes, wait_until_idle, watching
from support.desktop import private_desktop
from support.made_session import BLOCKED, GVL, RUNNING, MadeSession
from support.tidemark import Tidemark
from support.window import Window, xdotool

REQUESTS = 1_000_000
LABELS = 300
THREADS = 8
ROUNDS = 3
BUSIEST = "IssuesController#show"


def add_slowest(made: MadeSession, thread: int) -> None:
    request = made.begin(thread, BUSIEST, 1)
    caller = made.stack(0, (BUSIEST, "issues.rb", 7))
    for number in range(100):
        text = f"SELECT * FROM table_{number} WHERE project_id = ? AND status IN (?) ORDER BY id"
        made.query(request, text, 1 + number / 100, 0.005, caller)
    made.end(request, {RUNNING: 1, BLOCKED: 9})


def write_requests(path: Path) -> None:
    """Every 10th has a sample and a query, and every 50th a GC."""
    chance = random.Random(1)
    made = MadeSession()
    threads = [made.thread(f"worker {number}") for number in range(THREADS)]
    stacks = [made.stack(thread, "Server#handle", ("Db#find", "db.rb", 12)) for thread in threads]
    clocks = [0.0] * THREADS
    add_slowest(made, made.thread("slowest"))
    for number in range(1, REQUESTS):
        place = clocks.index(min(clocks))
        thread, start = threads[place], clocks[place]
        label = BUSIEST if number % 7 else f"Controller{chance.randrange(1, LABELS)}#index"
        times = {state: chance.lognormvariate(-6, 0.9) for state in (RUNNING, GVL, BLOCKED)}
        if number % 10:
            made.request(thread, label, start, times, allocations=2000)
        else:
            request = made.begin(thread, label, start)
            made.sample(stacks[place], start, times[BLOCKED], BLOCKED, request)
            made.query(request, "SELECT * FROM issues WHERE id = ?", start, times[BLOCKED])
            made.end(request, times, allocations=2000)
        if number % 50 == 0:
            made.gc(thread, [(start, 0.0002)])
        made.states(thread, start, times)
        clocks[place] += sum(times.values()) + 0.001
    made.write(path)


def use_the_page(window: Any, figures: dict[str, float]) -> None:
    with watching(window, figures, "showing Requests"):
        plot = window.show_page("requests").find("Latency over time", "image")
        window.wait(lambda: " requests from " in plot.description, "the plot")
    heading = window.find("p99", "label")
    other = window.find(re.compile(r"^Controller\d+#index, Count"))
    with watching(window, figures, "pointing in the plot"):
        for step in range(20):
            plot.point(0.2 + step / 30, 0.5)
    with watching(window, figures, "choosing requests"):
        plot.click(0.5, 0.5)
        xdotool("key", "--delay", 150, "Right", "Left", "Up", "Down", "End", "l")
        window.wait(lambda: "took 10.0 s" in plot.description, "the slowest request")
    with watching(window, figures, "choosing a label, sorting and searching"):
        other.click(x=0.1)
        heading.click()
        window.key("ctrl+f")
        xdotool("type", "--delay", 300, "r12")


def run_once(window: Any, session: Path) -> dict[str, float]:
    figures: dict[str, float] = {}
    window.start(size=(1280, 800))
    wait_until_idle(window)
    empty = status_bytes(window, "VmRSS")
    with watching(window, figures, "opening on Timeline"):
        window.open(session)
        timeline = window.find("GC timeline", "image")
        window.wait(lambda: "in view" in timeline.description, "the timeline")
    with watching(window, figures, "showing Findings"):
        window.show_page("findings").find("Explore Requests")
    use_the_page(window, figures)
    figures["above the empty window (MB)"] = (status_bytes(window, "VmHWM") - empty) / 1e6
    window.quit()
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as name, private_desktop() as desktop:
        session = Path(name) / "requests.tidemark"
        write_requests(session)
        window = Window(Tidemark(Path(name)), desktop)
        try:
            rounds = [run_once(window, session) for _ in range(ROUNDS)]
        finally:
            window.kill()
    for figure in rounds[0]:
        value = statistics.median(figures[figure] for figures in rounds)
        measure.at_most(figure, value, LIMITS[figure.split()[-1]])


if __name__ == "__main__":
    main()
