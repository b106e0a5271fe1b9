"""The strip above the results pages, and the Timeline and GCs pages in a small window."""

import json
import re

import pytest

from support.places import FIXTURES
from support.results import ResultsPages
from support.window import xdotool

MASTER = FIXTURES / "gc/constructed-master-json.json"
STARTS = [record["GC_INVOKE_WALL_TIME"] for record in json.loads(MASTER.read_text())]
FORKING = """
def work = GC.start
GC.start
Process.wait(fork { 3.times { work } })
"""


def times_of(strip):
    found = re.search(r"([\d.]+) s to ([\d.]+) s", strip.description)
    return float(found[1]), float(found[2])


def test_the_strip_sets_the_range_of_every_page(window):
    pages = ResultsPages(window.start(MASTER, size=(1024, 660)))
    strip = window.find("Time range", "image")
    window.wait(lambda: strip.description.startswith("Whole session"))
    first, last = times_of(strip)
    assert first == pytest.approx(STARTS[0], abs=0.001)

    def expect(start, end):
        """In shares of the session."""
        wanted = pytest.approx([first + share * (last - first) for share in (start, end)], abs=0.04)
        window.wait(lambda: times_of(strip) == wanted, f"{start} to {end}")

    strip.drag((0.25, 0.5), (0.5, 0.5))
    expect(0.25, 0.5)
    strip.drag((0.5, 0.5), (0.72, 0.5))
    expect(0.25, 0.72)
    strip.drag((0.5, 0.5), (0.55, 0.5))
    expect(0.3, 0.77)
    start, end = times_of(strip)
    count = re.compile(f"^{sum(start <= time <= end for time in STARTS)} GCs, ")
    pages.timeline.find(count)
    pages.show_collections().find(count)
    window.show_page("findings").find(f"{start:.3f} s to {end:.3f} s", "label")

    window.press("Clear Range")
    expect(0, 1)
    strip.click()
    window.key("Right", "Right", "shift+Right", "shift+Right", "ctrl+Right")
    expect(0.04, 0.16)
    window.key("End")
    expect(0.88, 1)
    window.key("Escape")
    window.wait(lambda: strip.description.startswith("Whole session"))

    window.show_page("timeline")
    pages.focus_chart()
    window.key("Home", "shift+Right")
    window.wait(lambda: times_of(strip) == pytest.approx(STARTS[:2], abs=0.001))


def test_the_strip_needs_an_axis(window, tmp_path):
    (tmp_path / "stacks.folded").write_text("main;a 3\nmain;b 4\n")
    window.start(MASTER).find("Time range", "image")
    window.open(tmp_path / "stacks.folded")
    window.find("stacks.folded", "frame")
    assert not window.find("stacks.folded", "frame").find_all("Time range", "image")


def test_a_small_window_keeps_every_control_in_reach(window, tidemark, any_ruby):
    command = [any_ruby, "--disable-gems", tidemark.write(FORKING)]
    flags = ["--mode", "gc", "--initial", "off", "--collect", "work"]
    session = tidemark.record(command, *flags).session
    pages = ResultsPages(window.start(session, size=(640, 480)))
    pages.wait_for_chart("3 GCs in view")
    pages.focus_chart()
    window.key("Home")

    frame = window.children[0]
    for show in (lambda: pages.timeline, pages.show_collections):
        page = show()
        for name in ("Close Details", "More Controls", re.compile("^Sweep Max: ")):
            widget = page.find(name)
            window.wait(lambda: 0 < widget.extents[2] and all(
                widget.extents[i] + widget.extents[i + 2] <= frame.extents[i + 2] <= (640, 480)[i]
                for i in (0, 1)), f"{name} to be within the window")

    window.show_page("timeline")
    pages.timeline.find("More Controls").click()
    window.wait(lambda: window.x_windows(popups=True), "the popover")
    # A first GC that a busy machine drew out leaves the other two in the margin of its view.
    whole = re.search(r"from [\d.]+ s to [\d.]+ s", pages.chart.description)[0]
    pages.timeline.press("Zoom to Selection")
    window.wait(lambda: whole not in pages.chart.description, "the zoom")
    xdotool("key", "Escape")
    window.resize(1500, 700)
    pages.timeline.wait_until_gone("More Controls")
    pages.timeline.find("Stacked").click()
    window.wait(lambda: "lane" not in pages.chart.description)
